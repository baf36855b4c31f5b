#pragma once

#include "render/passes/streaks.hpp"

namespace wingline {

/// Each aircraft's path over the camera's last `trail` seconds: blue where it sank, white where it
/// was level, and yellow to red where it climbed.
std::vector<Streak> climb_trails(const Stage& stage, const Moment& now, const View& view);

}  // namespace wingline
