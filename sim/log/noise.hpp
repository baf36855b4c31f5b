// How much of what a whole log shows is noise, and how much is motion. Each strength is moved to
// where the fixes call for just as much of it as it predicts, which is where it is most likely
// (MacKay 1992).
#pragma once

#include "sim/log/kalman.hpp"

namespace wingline {

template <int kAxes>
using Series = std::vector<kalman::Sample<kAxes>>;

/// What is known of a channel before its noise is.
struct NoiseBounds {
  double interval = 0;           // s between fixes, typically
  double least_white = 0;        // m2, from rounding
  double response = 0;           // s, of the body
  double least_spike = 0;        // m; a fix that is off by less is ignored, but not counted
  double least_break = 0;        // m; a smaller step in position does not break the path
  bool may_be_smoothed = false;  // whether quick wiggles could be noise that the logger smoothed
};

/// The model under which stretches of samples are most likely.
template <int kAxes>
kalman::Model fit_model(const std::vector<std::span<const kalman::Sample<kAxes>>>& stretches,
                        const NoiseBounds& bounds);

/// The frequency, in rad/s, above which a model takes what it sees for noise.
double cut_off(const kalman::Model& model, double interval);

/// For about how many fixes one fix is felt.
double memory_of(const kalman::Model& model, double interval);

/// The variance that the noise can have. Fixes that are seconds apart see a tight circle as
/// scatter, and no likelihood can tell the two apart; but a receiver does not scatter so far.
double most_noise(double interval);

/// A dense log is also judged in means over this many of the body's response times.
inline constexpr double kResponsesAMean = 4.0 / 3;

/// Samples that are fewer than this are not smoothed at all.
inline constexpr std::size_t kFewestJudged = 10;

/// Whether enough samples are known for the filter to be surprised by one.
template <int kAxes>
bool has_enough(std::span<const kalman::Sample<kAxes>> samples) {
  return std::ranges::count(samples, true, &kalman::Sample<kAxes>::known) > 3;
}

}  // namespace wingline
