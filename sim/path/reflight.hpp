#pragma once

#include <span>
#include <vector>

#include "sim/core/frames.hpp"

namespace wingline {

/// One body's recorded flight, at equal steps of time. Every span has one entry a sample.
struct RecordedFlight {
  double dt = 0;             // s
  Vec3 wind = Vec3::Zero();  // m/s, steady: the one that the attitude was solved in
  std::span<const Vec3> position;
  std::span<const Vec3> velocity;
  std::span<const Vec3> lift;  // m/s2: the load along the body's up axis
};

/// Flies a point mass by the recorded lift, at the recorded airspeed, and returns its position at
/// each sample. It restarts from the record every `restart` samples. Integration is by fourth-order
/// Runge-Kutta, `substeps` to a sample. Throws Error if the spans differ in length or a count is 0.
std::vector<Vec3> refly(const RecordedFlight& flight, std::size_t restart,
                        std::size_t substeps = 1);

}  // namespace wingline
