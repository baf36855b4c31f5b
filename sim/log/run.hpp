// A body's fixes on the map, as each stage of recovery hands them to the next.
#pragma once

#include <cmath>
#include <vector>

#include "sim/log/map.hpp"

namespace wingline {

/// Fixes in order of time. A height may be NaN.
using Run = std::vector<Charted>;

/// The part of a vector that lies in the level plane.
inline Eigen::Vector2d level_part(const Vec3& vector) { return {vector.x(), vector.z()}; }

inline bool has_height(const Charted& fix) { return !std::isnan(fix.position.y()); }

/// A step is the way from fix `step` to the next.
inline double step_time(const Run& fixes, std::size_t step) {
  return fixes[step + 1].time - fixes[step].time;
}

inline double step_length(const Run& fixes, std::size_t step) {
  return level_part(fixes[step + 1].position - fixes[step].position).norm();
}

/// Removes the fixes that are marked, and returns their number.
inline int drop_marked(Run& fixes, const std::vector<bool>& marked) {
  return static_cast<int>(
      std::erase_if(fixes, [&](const Charted& fix) { return marked[&fix - fixes.data()]; }));
}

/// The sizes against which one body's fixes are judged.
struct Scales {
  Grain grain;
  double response = 0;     // s that the body takes to change its acceleration; short for an insect
  double least_fault = 0;  // m; a fix that is off by less is noisy, not wrong
};

/// A receiver is this many times less sure of its height than of its level position.
inline constexpr double kHeightDilution = 3;

}  // namespace wingline
