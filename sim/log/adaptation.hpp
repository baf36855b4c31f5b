// How each part of a log departs from the whole: where it is more agile or noisier, and where a fix
// is wrong. One backward pass scores all of these, and the best explanation of a surprise is taken.
#pragma once

#include "sim/log/noise.hpp"

namespace wingline {

/// Sets each sample's agility and noisiness to what its neighbourhood calls for, ignores spikes and
/// marks steps.
template <int kAxes>
void adapt(Series<kAxes>& samples, const kalman::Model& model, const NoiseBounds& bounds);

}  // namespace wingline
