// Kalman's filter and its backward pass, for one model of a logged path:
//
//   a fix = the true place + a drift that is correlated in time + white noise,
//
// where the true place moves under white jerk. The two level axes share one filter, as two columns,
// and height has its own. The backward pass is de Jong's (1989), which inverts nothing. Besides the
// smoothed path, it says how much each kind of disturbance is called for at each fix.
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "sim/core/frames.hpp"

namespace wingline::kalman {

/// The strengths of the three disturbances, along one axis.
struct Model {
  double jerk = 0;        // m2/s5, a spectral density
  double white = 0;       // m2
  double drift = 0;       // m2
  double drift_time = 0;  // s in which the drift is forgotten
};

enum class Jump {
  kNone,
  kOfDrift,  // the path runs on, and takes up the difference as the drift is forgotten
  kOfPlace,  // the path breaks, and only its velocity and acceleration run on
};

template <int kAxes>
using Row = Eigen::Matrix<double, 1, kAxes>;

template <int kAxes>
struct Sample {
  double step = 0;  // s since the sample before
  Row<kAxes> place;
  double agility = 1;    // times the model's jerk, over that step
  double noisiness = 1;  // times the model's white noise and drift
  double doubt = 0;      // m2 of further white noise
  double miss = 0;       // m; not 0 if it was found to be a spike
  Jump jump = Jump::kNone;
  bool known = true;  // false if `place` is to be ignored
};

/// One of something for each part of the state.
template <class T>
struct Parts {
  T p, v, a, d;  // place, velocity, acceleration and drift
};

/// A symmetric matrix over the parts of the state.
struct Symmetric {
  double pp = 0, pv = 0, pa = 0, pd = 0, vv = 0, va = 0, vd = 0, aa = 0, ad = 0, dd = 0;

  template <class T>
  Parts<T> operator*(const Parts<T>& x) const {
    return {pp * x.p + pv * x.v + pa * x.a + pd * x.d, pv * x.p + vv * x.v + va * x.a + vd * x.d,
            pa * x.p + va * x.v + aa * x.a + ad * x.d, pd * x.p + vd * x.v + ad * x.a + dd * x.d};
  }
};

/// What one step does to the state, and the covariance of what a unit of jerk adds over it.
struct Transition {
  double h = 0;      // s
  double decay = 1;  // of the drift
  Symmetric jerk;

  void set(double step, const Model& model) {
    if (step == h) return;
    h = step;
    const double x = h / model.drift_time;
    decay = 1 / (1 + x * (1 + x / 2));
    const double h3 = h * h * h;
    jerk = {h3 * h * h / 20, h3 * h / 8, h3 / 6, 0, h3 / 3, h * h / 2, 0, h};
  }
};

/// What the filter expected at a sample, and how wrong it was.
template <int kAxes>
struct Forecast {
  Parts<Row<kAxes>> state;
  Symmetric covariance;
  Row<kAxes> surprise;
  double weight;  // 1 / the variance of the surprise; 0 if the sample is not known

  [[nodiscard]] Parts<double> shared() const {
    const Symmetric& c = covariance;
    return {c.pp + c.pd, c.pv + c.vd, c.pa + c.ad, c.pd + c.dd};
  }
};

/// How much the samples call for one kind of disturbance. Their ratio is 1 where the model is
/// right.
struct Demand {
  double found = 0;
  double expected = 0;
};

/// A single fault of one kind: by how much it would lower the sum of squared surprises, and its
/// size.
struct Fault {
  double gain = 0;
  double precision = 0;  // 1/m2, of its size

  [[nodiscard]] double size() const { return std::sqrt(gain / precision); }
};

/// What all the samples say of one, and of the step that leads to it.
struct Diagnosis {
  Demand jerk, white, drift;
  Fault spike, step;
  double manoeuvre = 0;  // the gain of a sudden change of velocity or of acceleration
  double surprise = 0;   // squared, and in units of its variance
};

/// Keeps its memory from one series to the next. Each series must have two known samples.
template <int kAxes>
class Filter {
 public:
  using Series = std::span<const Sample<kAxes>>;

  /// Calls `visit(index, state)` with each smoothed state, in no useful order. To save memory, a
  /// state may be smoothed by as few as `lag` of the samples after it.
  template <class Visit>
  void smooth(Series samples, const Model& model, std::size_t lag, const Visit& visit) {
    start(samples, model);
    Transition over;
    for (std::size_t first = 0; first < samples.size();) {
      const std::size_t end = std::min(first + 4 * lag, samples.size());
      forward(samples.subspan(0, end).subspan(first + forecasts_.size()), model);
      const std::size_t settled = end < samples.size() ? end - lag : end;
      State pull = last_pull();
      for (std::size_t i = end; i-- > first;) {
        const Forecast<kAxes>& at = forecasts_[i - first];
        take_in(at, pull);
        const State shift = at.covariance * pull;
        if (i < settled) {
          visit(i, State{at.state.p + shift.p, at.state.v + shift.v, at.state.a + shift.a,
                         at.state.d + shift.d});
        }
        over.set(samples[i].step, model);
        carry_back(pull, over);
      }
      forecasts_.erase(forecasts_.begin(),
                       forecasts_.end() - static_cast<std::ptrdiff_t>(end - settled));
      first = settled;
    }
  }

  /// The result is valid until the next call.
  const std::vector<Diagnosis>& diagnose(Series samples, const Model& model) {
    start(samples, model);
    forward(samples, model);
    diagnoses_.resize(samples.size());
    State pull = last_pull();
    Symmetric n;  // the covariance of the pull
    n.aa = last_weight();
    Transition over;
    const auto fault = [](const Row<kAxes>& score, double variance) {
      return variance > 0 ? Fault{score.squaredNorm() / variance, variance} : Fault{};
    };
    for (std::size_t i = samples.size(); i-- > 0;) {
      const Forecast<kAxes>& at = forecasts_[i];
      const Sample<kAxes>& sample = samples[i];
      const Row<kAxes> score = take_in(at, pull);
      const double variance = take_in(at, n);
      over.set(sample.step, model);
      const Symmetric& q = over.jerk;
      const State pushed = q * pull;
      const double jerk = model.jerk * sample.agility;
      const double white = model.white * sample.noisiness;
      const double drift = model.drift * sample.noisiness * (1 - over.decay * over.decay);
      diagnoses_[i] = {{jerk * (pushed.p.dot(pull.p) + pushed.v.dot(pull.v) + pushed.a.dot(pull.a)),
                        jerk * kAxes *
                            (q.pp * n.pp + q.vv * n.vv + q.aa * n.aa +
                             2 * (q.pv * n.pv + q.pa * n.pa + q.va * n.va))},
                       {white * score.squaredNorm(), white * kAxes * variance},
                       {drift * pull.d.squaredNorm(), drift * kAxes * n.dd},
                       fault(score, variance),
                       fault(pull.p, n.pp),
                       std::max(fault(pull.v, n.vv).gain, fault(pull.a, n.aa).gain),
                       at.surprise.squaredNorm() * at.weight};
      carry_back(pull, over);
      carry_back(n, over);
    }
    return diagnoses_;
  }

 private:
  using State = Parts<Row<kAxes>>;

  /// m2/s4. Few fixes speak of the acceleration at an end of a series, so it is held near this.
  static constexpr double kEndAcceleration = kGravity * kGravity;

  void start(Series samples, const Model& model) {
    const auto first = std::ranges::find(samples, true, &Sample<kAxes>::known);
    auto second = first + 1;
    double h = second->step;
    for (; !second->known; h += (++second)->step) {
    }
    // So large a variance says that nothing is known, and yet leaves the sums their precision.
    vague_ = 1e6 * (model.white + model.drift + model.jerk * h * h * h * h * h);
    const Row<kAxes> zero = Row<kAxes>::Zero();
    state_ = {first->place, (second->place - first->place) / h, zero, zero};
    for (auto each = first; each != samples.begin(); --each) state_.p -= each->step * state_.v;
    covariance_ = {.pp = vague_,
                   .vv = vague_ / (h * h),
                   .aa = std::min(vague_ / (h * h * h * h), kEndAcceleration),
                   .dd = model.drift};
    forecasts_.clear();
    started_ = false;
  }

  /// Filters the samples that follow those that it has seen since `start`.
  void forward(Series samples, const Model& model) {
    const Row<kAxes> zero = Row<kAxes>::Zero();
    State x = state_;
    Symmetric c = covariance_;
    forecasts_.reserve(forecasts_.size() + samples.size());
    Transition over;
    for (const Sample<kAxes>& sample : samples) {
      over.set(std::exchange(started_, true) ? sample.step : 0, model);
      carry(x, c, over, model.jerk * sample.agility, model.drift * sample.noisiness);
      if (sample.jump != Jump::kNone && sample.known) {
        const bool of_place = sample.jump == Jump::kOfPlace;
        (of_place ? x.p : x.d) += sample.place - x.p - x.d;
        (of_place ? c.pp : c.dd) += vague_;
      }
      const double variance =
          c.pp + 2 * c.pd + c.dd + model.white * sample.noisiness + sample.doubt;
      const Forecast<kAxes> at{x, c, sample.known ? Row<kAxes>(sample.place - x.p - x.d) : zero,
                               sample.known ? 1 / variance : 0};
      correct(x, c, at);
      forecasts_.push_back(at);
    }
    state_ = x;
    covariance_ = c;
  }

  [[nodiscard]] double last_weight() const { return 1 / (covariance_.aa + kEndAcceleration); }

  [[nodiscard]] State last_pull() const {
    const Row<kAxes> zero = Row<kAxes>::Zero();
    return {zero, zero, -last_weight() * state_.a, zero};
  }

  [[gnu::always_inline]] static void carry(State& x, Symmetric& c, const Transition& over,
                                           double jerk, double drift) {
    const double h = over.h;
    const double half = h * h / 2;
    x.p += h * x.v + half * x.a;
    x.v += h * x.a;
    x.d *= over.decay;
    const double pa = c.pa + h * c.va + half * c.aa;
    const double pv = c.pv + h * c.vv + half * c.va;
    const double va = c.va + h * c.aa;
    const Symmetric& q = over.jerk;
    const double kept = over.decay * over.decay;
    c = {c.pp + h * (c.pv + pv) + half * (c.pa + pa) + jerk * q.pp,
         pv + h * pa + jerk * q.pv,
         pa + jerk * q.pa,
         over.decay * (c.pd + h * c.vd + half * c.ad),
         c.vv + h * (c.va + va) + jerk * q.vv,
         va + jerk * q.va,
         over.decay * (c.vd + h * c.ad),
         c.aa + jerk * q.aa,
         over.decay * c.ad,
         kept * c.dd + (1 - kept) * drift};
  }

  [[gnu::always_inline]] static void correct(State& x, Symmetric& c, const Forecast<kAxes>& at) {
    const auto [p, v, a, d] = at.shared();
    const Parts<double> k{p * at.weight, v * at.weight, a * at.weight, d * at.weight};
    x.p += k.p * at.surprise;
    x.v += k.v * at.surprise;
    x.a += k.a * at.surprise;
    x.d += k.d * at.surprise;
    c = {c.pp - k.p * p, c.pv - k.p * v, c.pa - k.p * a, c.pd - k.p * d, c.vv - k.v * v,
         c.va - k.v * a, c.vd - k.v * d, c.aa - k.a * a, c.ad - k.a * d, c.dd - k.d * d};
  }

  /// Adds a sample to the pull of those after it, and returns the score of its white noise.
  static Row<kAxes> take_in(const Forecast<kAxes>& at, State& pull) {
    const auto [p, v, a, d] = at.shared();
    Row<kAxes> score =
        at.weight * (at.surprise - p * pull.p - v * pull.v - a * pull.a - d * pull.d);
    pull.p += score;
    pull.d += score;
    return score;
  }

  /// The same for the pull's covariance, and the score's variance.
  static double take_in(const Forecast<kAxes>& at, Symmetric& n) {
    const auto [p, v, a, d] = at.shared();
    const Parts<double> k{p * at.weight, v * at.weight, a * at.weight, d * at.weight};
    const Parts<double> m = n * k;
    const double variance = at.weight + k.p * m.p + k.v * m.v + k.a * m.a + k.d * m.d;
    n.pp += variance - 2 * m.p;
    n.pd += variance - m.p - m.d;
    n.dd += variance - 2 * m.d;
    n.pv -= m.v;
    n.vd -= m.v;
    n.pa -= m.a;
    n.ad -= m.a;
    return variance;
  }

  static void carry_back(State& pull, const Transition& over) {
    pull.a += over.h * (pull.v + (over.h / 2) * pull.p);
    pull.v += over.h * pull.p;
    pull.d *= over.decay;
  }

  static void carry_back(Symmetric& n, const Transition& over) {
    const double h = over.h;
    const double half = h * h / 2;
    const double pa = n.pa + h * n.pv + half * n.pp;
    const double va = n.va + h * n.vv + half * n.pv;
    const double pv = n.pv + h * n.pp;
    n = {n.pp,
         pv,
         pa,
         over.decay * n.pd,
         n.vv + h * (n.pv + pv),
         va + h * pa,
         over.decay * (n.vd + h * n.pd),
         n.aa + h * (n.va + va) + half * (n.pa + pa),
         over.decay * (n.ad + h * n.vd + half * n.pd),
         over.decay * over.decay * n.dd};
  }

  std::vector<Forecast<kAxes>> forecasts_;
  std::vector<Diagnosis> diagnoses_;
  State state_;  // after the last sample that was filtered
  Symmetric covariance_;
  double vague_ = 0;  // m2
  bool started_ = false;
};

}  // namespace wingline::kalman
