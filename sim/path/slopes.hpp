#pragma once

#include <vector>

#include "sim/path/keys.hpp"

namespace wingline {

/// The velocity at each of two or more keys. Given velocities are kept. The rest are those of the
/// C2 cubic spline, which keeps turns round, except where that would overshoot a hold, a level
/// stretch, the ground, or the keys of a run that is monotone for two keys either side.
std::vector<Vec3> key_slopes(const Keys& keys);

}  // namespace wingline
