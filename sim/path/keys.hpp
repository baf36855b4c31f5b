#pragma once

#include <optional>
#include <vector>

#include "sim/core/frames.hpp"

namespace wingline {

/// A place that a path passes at a time.
struct Key {
  double time = 0;               // s
  Vec3 position = Vec3::Zero();  // m
  std::optional<Vec3> velocity;  // m/s; the curve chooses it if absent
};

/// Keys that are no further apart than this were exported by a program, not placed by hand.
inline constexpr double kDenseGap = 0.5 + 1e-3;  // s; chosen

/// In order of time. Two neighbours at one place make a hold.
using Keys = std::vector<Key>;

}  // namespace wingline
