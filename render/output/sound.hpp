#pragma once

#include <vector>

#include "render/stage.hpp"

namespace wingline {

inline constexpr int kSampleRate = 48000;     // Hz
inline constexpr double kSpeedOfSound = 343;  // m/s

/// Wind, rain and thunder for some frames, as [sample, left and right]. A sample is a function of
/// the track and its time, so runs join without a seam. Thunder is heard from where the camera
/// stood at the strike, after the time that sound takes to get there.
std::vector<float> soundtrack(const Stage& stage, std::size_t first, std::size_t count);

}  // namespace wingline
