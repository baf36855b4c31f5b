#pragma once

#include <vector>

#include "sim/path/keys.hpp"

namespace wingline {

/// The velocity at each of two or more keys. Given velocities are kept. The rest are those of the
/// C2 cubic spline, which keeps turns round, except where that would overshoot a hold, a level
/// stretch, the ground, or the keys of a run that is monotone for two keys either side, or
/// would move backward along a piece whose keys go on forward.
std::vector<Vec3> key_slopes(const Keys& keys);

/// Gives each key that lacks a velocity Catmull and Rom's: that of the parabola through the key and
/// its neighbours, which is right at uneven times too. An end takes its own secant. Unlike a
/// spline's, these depend on no key further off.
Keys with_catmull_rom_slopes(Keys keys);

}  // namespace wingline
