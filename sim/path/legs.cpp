#include "sim/path/legs.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/error.hpp"

namespace wingline {
namespace {

constexpr double kCircleStep = 5 * kDegree;  // a cubic then stays within 2e-7 radii of the arc
constexpr double kFormationStep = 0.5;       // s
constexpr double kMatchTime =
    8;  // s; chosen: how long a wingman takes to match the lead's velocity
constexpr double kSameTime = 1e-3;  // s; closer keys would only amplify rounding

/// Gives the last key the velocity that a leg starts with, unless it already has another.
void start_leg(Keys& keys, const Vec3& velocity) {
  constexpr double kSameVelocity = 0.1;  // m/s
  Key& last = keys.back();
  const bool held = keys.size() > 1 && keys[keys.size() - 2].position == last.position;
  const Vec3 before = last.velocity.value_or(held ? Vec3::Zero() : velocity);
  if ((before - velocity).norm() > kSameVelocity) {
    throw Error("would change the velocity by ", (before - velocity).norm(),
                " m/s in an instant, at ", last.time,
                " s; put a plain key before it, to give the change some time");
  }
  last.velocity = last.velocity.value_or(velocity);
}

}  // namespace

void append_hold(Keys& keys, double until) {
  start_leg(keys, Vec3::Zero());
  keys.push_back({until, keys.back().position, Vec3::Zero()});
}

double circle_key_count(const Circle& circle, double seconds) {
  return std::max(1.0, std::ceil(std::abs(circle.turn_rate) * seconds / kCircleStep));
}

void append_circle(Keys& keys, const Circle& circle) {
  const double start = keys.back().time;
  const Vec3 climb = Vec3::UnitY() * circle.climb;
  const auto to_centre = [&](double heading) -> Vec3 {
    return direction(heading + kPi / 2, 0) * (circle.speed / circle.turn_rate);
  };
  const Vec3 centre = keys.back().position + to_centre(circle.heading);
  start_leg(keys, direction(circle.heading, 0) * circle.speed + climb);

  const auto steps = static_cast<int>(circle_key_count(circle, circle.until - start));
  for (int step = 1; step <= steps; ++step) {
    const double time = mix(start, circle.until, static_cast<double>(step) / steps);
    const double heading = circle.heading + circle.turn_rate * (time - start);
    keys.push_back({time, centre - to_centre(heading) + climb * (time - start),
                    direction(heading, 0) * circle.speed + climb});
  }
}

void append_formation(Keys& keys, const Curve& lead, const Formation& formation) {
  const double start = keys.back().time;
  const double ease_time = formation.settled - start;
  const double match_time = std::min(kMatchTime, ease_time);
  const Vec3 station = keys.back().position - lead.position(start);
  const Vec3 move = formation.slot - station;
  const Vec3 own = keys.size() > 1 ? Curve(keys).velocity(start)
                                   : keys.back().velocity.value_or(lead.velocity(start));
  const Vec3 drift = own - lead.velocity(start);
  keys.back().velocity = own;

  // The lead's own key times reproduce its curve; the steps between them carry the easing.
  std::vector<double> times(lead.times().begin(), lead.times().end());
  for (int step = 1; step * kFormationStep < ease_time; ++step) {
    times.push_back(start + step * kFormationStep);
  }
  times.push_back(formation.settled);
  std::erase_if(times, [&](double time) { return time > formation.until - kSameTime; });
  std::sort(times.begin(), times.end());
  times.push_back(formation.until);

  for (const double time : times) {
    if (time < keys.back().time + kSameTime && time != formation.until) continue;
    const double elapsed = time - start;
    const double u = clamp01(elapsed / ease_time);
    const double left = 1 - clamp01(elapsed / match_time);
    // Both terms start and end without acceleration: smootherstep, and t (1 - s)^3 (1 + 3 s).
    const Vec3 offset = station + move * (u * u * u * (10 + u * (6 * u - 15))) +
                        drift * (elapsed * left * left * left * (4 - 3 * left));
    const Vec3 rate = move * (30 * u * u * (1 - u) * (1 - u) / ease_time) +
                      drift * (left * left * (left * (28 - 15 * left) - 12));
    keys.push_back({time, lead.position(time) + offset, lead.velocity(time) + rate});
  }
}

}  // namespace wingline
