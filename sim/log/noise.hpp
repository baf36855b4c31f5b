// How much of what a log shows is noise and how much is motion: for the whole log, and from fix to
// fix. Each strength is moved to where the fixes call for just as much of it as it predicts, which
// is where it is most likely (MacKay 1992).
#pragma once

#include "sim/log/kalman.hpp"

namespace wingline {

template <int kAxes>
using Series = std::vector<kalman::Sample<kAxes>>;

/// What is known of a channel before its noise is.
struct NoiseBounds {
  double interval = 0;     // s between fixes, typically
  double least_white = 0;  // m2, from rounding
  double response = 0;     // s, of the body
  double least_spike = 0;  // m; a fix that is off by less is ignored, but not counted
  double least_break = 0;  // m; a smaller step in position does not break the path
};

/// The model under which stretches of samples are most likely.
template <int kAxes>
kalman::Model fit_model(const std::vector<std::span<const kalman::Sample<kAxes>>>& stretches,
                        const NoiseBounds& bounds);

/// The frequency, in rad/s, above which a model takes what it sees for noise.
double cut_off(const kalman::Model& model, double interval);

/// For about how many fixes one fix is felt.
double memory_of(const kalman::Model& model, double interval);

/// Sets each sample's agility and noisiness to what its neighbourhood calls for, ignores spikes and
/// marks steps.
template <int kAxes>
void adapt(Series<kAxes>& samples, const kalman::Model& model, const NoiseBounds& bounds);

}  // namespace wingline
