// The quintic smoothing spline of a body's fixes, by Kalman's filter and smoother in linear time.
// Its model is white jerk under white noise, and both strengths are the log's own most likely ones.
#pragma once

#include "sim/log/sift.hpp"

namespace wingline {

struct Knot : Charted {
  Vec3 velocity = Vec3::Zero();
  Vec3 acceleration = Vec3::Zero();
};

using Knots = std::vector<Knot>;

class Smoother {
 public:
  /// No noise is taken to be under `rounding` (m: level, and in height). Each run has two fixes.
  Smoother(const std::vector<Run>& runs, const std::array<double, 2>& rounding);

  /// One knot for each fix.
  [[nodiscard]] Knots smooth(const Run& run) const;

  /// Its interval and its noises; nothing of the wind.
  [[nodiscard]] Fidelity fidelity() const;

 private:
  struct Model {
    double agility = 0;  // the jerk's variance over the noise's, with the interval as unit of time
    double noise = 0;    // m
  };

  double interval_ = 0;  // s
  Model level_, height_;
};

/// The spline between two of its knots, or a little way beyond one if both are the same.
Knot between(const Knot& before, const Knot& after, double time);

}  // namespace wingline
