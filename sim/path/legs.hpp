// Stretches of path that are described instead of typed. Each starts at the last key of a list,
// which must not be empty, ends at a later time, and appends keys with exact velocities.
// A hold or a circle throws Error if that key already has a different velocity.
#pragma once

#include "sim/path/curve.hpp"
#include "sim/path/keys.hpp"

namespace wingline {

/// Stands still until the time given.
void append_hold(Keys& keys, double until);

/// A steady turn: a circle, or a helix if it climbs.
struct Circle {
  double until = 0;      // s
  double heading = 0;    // rad, at the start
  double turn_rate = 0;  // rad/s, positive to the right, not 0
  double speed = 0;      // m/s, horizontal
  double climb = 0;      // m/s
};

/// How many keys `append_circle` adds to a leg that lasts `seconds`.
double circle_key_count(const Circle& circle, double seconds);

void append_circle(Keys& keys, const Circle& circle);

/// Keeping station on another body, while the station eases into a slot.
struct Formation {
  double until = 0;          // s
  double settled = 0;        // s; in the slot from then on
  Vec3 slot = Vec3::Zero();  // m from the lead, in world axes
};

/// `lead` must cover the leg's time.
void append_formation(Keys& keys, const Curve& lead, const Formation& formation);

}  // namespace wingline
