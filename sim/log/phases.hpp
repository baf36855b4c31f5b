// What a smoothed flight was doing: standing, circling, climbing; and the wind that its circles
// show.
#pragma once

#include "sim/log/smooth.hpp"
#include "sim/path/keys.hpp"

namespace wingline {

/// The times on the ground. Each holds a standstill, and the rolls either side of it.
std::vector<Arc> find_grounded(const Knots& knots);

/// One whole turn.
struct Circle {
  std::size_t first = 0, last = 0;  // knots
  double time = 0;                  // s, of its middle
  Vec3 wind = Vec3::Zero();         // m/s
  double misfit = 0;                // m/s, RMS, of a steady airspeed in that wind
};

/// Velocities and accelerations must be in true axes.
std::vector<Circle> find_circles(const Knots& knots);

/// Runs of circles that gain height.
std::vector<Climb> find_climbs(const Knots& knots, std::span<const Circle> circles);

struct WindEstimate {
  Keys keys;     // whose positions are the wind, m/s; calm if there are no circles
  double noise;  // m/s, RMS, of single circles about it
};

WindEstimate estimate_wind(std::span<const Circle> circles, Arc during);

}  // namespace wingline
