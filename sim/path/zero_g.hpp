#pragma once

#include <span>
#include <vector>

#include "sim/core/frames.hpp"

namespace wingline {

/// As a wing goes from pulling to pushing, its lift cancels within a window. If it is rolling too,
/// what is left of the mean points sideways and swings round, which reads as a roll onto its back.
/// For those rows, this replaces `lift` by 1 g along the wing's own up axis, or against it.
///
/// `brief_lift` is read over a much shorter window, and `reach` rows are half of the usual one. Any
/// lift under `weakest` has no direction. Returns, for each row, whether its lift was replaced.
std::vector<bool> bridge_zero_g(std::span<Vec3> lift, std::span<const Vec3> brief_lift,
                                std::span<const Vec3> nose, std::size_t reach, double weakest);

}  // namespace wingline
