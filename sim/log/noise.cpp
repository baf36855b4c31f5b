#include "sim/log/noise.hpp"

#include <utility>

#include "sim/log/statistics.hpp"

namespace wingline {
namespace {

using kalman::Demand;
using kalman::Diagnosis;
using kalman::Model;
using kalman::Sample;

// All chosen, not measured.
constexpr double kDriftResponses =
    13;  // of the body, in which a drift is forgotten: 10 s of an aircraft
constexpr double kLeastJerk = 1e-4;   // m2/s5, so that no log is smoothed over a whole turn
constexpr double kLeastWhite = 1e-6;  // of the variance that jerk adds in a step
constexpr int kFitRounds = 30;
constexpr double kSettled = 0.05;  // the share by which the strengths still change in a round
constexpr double kWildest = 16;    // times what is expected; one sample can call for no more

double fifth_power(double x) { return x * x * x * x * x; }

/// A model that follows every fix, and puts the unevenness of the fixes down to all three causes.
template <int kAxes>
Model first_guess(const std::vector<std::span<const Sample<kAxes>>>& stretches,
                  const NoiseBounds& bounds) {
  constexpr double kThirdDifferences = 20;  // their variance, for white noise of variance 1
  std::vector<double> squares;
  for (const auto samples : stretches) {
    for (std::size_t i = 3; i < samples.size(); i += 3) {
      const auto four = samples.subspan(i - 3, 4);
      if (!has_enough(four)) continue;
      squares.push_back(
          (four[3].place - four[0].place - 3 * (four[2].place - four[1].place)).squaredNorm());
    }
  }
  const double variance = quantile(std::move(squares), 0.7) / (kAxes * kThirdDifferences);
  const double drift_time = kDriftResponses * bounds.response;
  return {variance / fifth_power(bounds.interval), variance,
          variance * std::max(drift_time / bounds.interval, 1.0), drift_time};
}

void keep_within(Model& model, const NoiseBounds& bounds) {
  model.jerk = std::max(model.jerk, kLeastJerk);
  const double least = std::max(
      bounds.least_white, kLeastWhite * model.jerk * fifth_power(std::min(bounds.interval, 1.0)));
  model.white = std::max(std::min(model.white, most_noise(bounds.interval)), least);
  model.drift = std::min(model.drift, most_noise(bounds.interval));
}

/// Gusts jostle a body much as a small drift jostles its fixes. So slight a drift is left in the
/// path, where it does less harm than smoothing the gusts away would.
bool could_be_gusts(const Model& model, double interval) {
  constexpr double kGust = 0.6;  // m/s2
  const double jostle = kGust * interval * interval / 2;
  return 2 * model.drift * interval / model.drift_time < jostle * jostle;
}

template <int kAxes>
Model most_likely(const std::vector<std::span<const Sample<kAxes>>>& stretches,
                  const NoiseBounds& bounds) {
  Model model = first_guess(stretches, bounds);
  keep_within(model, bounds);
  kalman::Filter<kAxes> filter;
  for (int round = 0; round < kFitRounds; ++round) {
    std::array<Demand, 3> sums;
    const auto add = [](Demand& sum, const Demand& each) {
      sum.found += std::clamp(each.found, 0.0, kWildest * std::abs(each.expected));
      sum.expected += std::abs(each.expected);
    };
    for (const auto samples : stretches) {
      if (!has_enough(samples)) continue;
      for (const Diagnosis& each : filter.diagnose(samples, model)) {
        add(sums[0], each.jerk);
        add(sums[1], each.white);
        add(sums[2], each.drift);
      }
    }
    const Model last = model;
    const auto ratio = [](const Demand& sum) {
      return sum.expected > 0 ? sum.found / sum.expected : 1;
    };
    model.jerk *= ratio(sums[0]);
    model.white *= ratio(sums[1]);
    model.drift *= ratio(sums[2]);
    keep_within(model, bounds);
    if (model.drift <= last.drift && could_be_gusts(model, bounds.interval)) model.drift = 0;
    // A strength matters as far as it explains the samples, which its expected demand measures.
    const double moved =
        std::max(std::abs(model.jerk / last.jerk - 1),
                 (sums[1].expected * std::abs(model.white / last.white - 1) +
                  sums[2].expected * std::abs(last.drift > 0 ? model.drift / last.drift - 1 : 0)) /
                     (sums[1].expected + sums[2].expected));
    if (!(moved > kSettled)) break;
  }
  return model;
}

/// Of each `count` samples in turn, the mean of the first `width` that are known.
template <int kAxes>
Series<kAxes> averaged(std::span<const Sample<kAxes>> samples, std::size_t count,
                       std::size_t width) {
  Series<kAxes> means;
  double time = 0;
  double last = 0;
  kalman::Jump jump = kalman::Jump::kNone;
  for (std::size_t first = 0; first + count <= samples.size(); first += count) {
    kalman::Row<kAxes> places = kalman::Row<kAxes>::Zero();
    double times = 0;
    double known = 0;
    for (const Sample<kAxes>& sample : samples.subspan(first, count)) {
      time += sample.step;
      if (sample.jump != kalman::Jump::kNone) {
        jump = sample.jump;
        places.setZero();
        times = known = 0;
      }
      if (!sample.known || known >= static_cast<double>(width)) continue;
      places += sample.place;
      times += time;
      ++known;
    }
    if (known == 0) continue;
    means.push_back({times / known - last, places / known});
    means.back().jump = std::exchange(jump, kalman::Jump::kNone);
    last = times / known;
  }
  return means;
}

}  // namespace

template <int kAxes>
Model fit_model(const std::vector<std::span<const Sample<kAxes>>>& stretches,
                const NoiseBounds& bounds) {
  constexpr double kFewestMeans = 40;
  double known = 0;
  for (const auto samples : stretches) {
    if (has_enough(samples))
      known += static_cast<double>(std::ranges::count(samples, true, &Sample<kAxes>::known));
  }
  if (known < kFewestJudged) {
    Model model{kGravity * kGravity, 0, 0, kDriftResponses * bounds.response};
    keep_within(model, bounds);
    return model;
  }

  // Noise that a logger has smoothed looks like motion from one fix to the next. It shows as noise
  // in means over the body's response time, so the model that smooths more is the one to believe.
  // Where that is plainly so, means would hide some of the noise, and single fixes are tried too.
  constexpr double kPlainlySmoothed = 2;  // times the cut-off
  Model best = most_likely(stretches, bounds);
  const double count = std::round(
      std::min(kResponsesAMean * bounds.response / bounds.interval, known / kFewestMeans));
  if (count < 2 || !bounds.may_be_smoothed) return best;
  for (const double width : {count, 1.0}) {
    std::vector<Series<kAxes>> means;
    means.reserve(stretches.size());
    for (const auto samples : stretches)
      means.push_back(
          averaged(samples, static_cast<std::size_t>(count), static_cast<std::size_t>(width)));
    NoiseBounds slower = bounds;
    slower.interval *= count;
    slower.least_white /= width;
    Model coarse = most_likely<kAxes>({means.begin(), means.end()}, slower);
    coarse.white *= count;
    const double smoother = cut_off(best, bounds.interval) / cut_off(coarse, bounds.interval);
    if (smoother > 1) best = coarse;
    if (smoother < kPlainlySmoothed) break;
  }
  return best;
}

double most_noise(double interval) {
  constexpr double kReceiverNoise = 3;  // m
  constexpr double kAliasing = 3;       // s between fixes: five or six to a tight circle
  const double ratio = std::max(kAliasing / interval, 1.0);
  const double deviation = kReceiverNoise * ratio * ratio;
  return deviation * deviation;
}

double cut_off(const Model& model, double interval) {
  // There the spectrum of the path, jerk / w^6, falls to that of the noise.
  const double t = model.drift_time;
  double w = kPi / interval;
  for (int round = 0; round < 4; ++round) {
    const double noise = model.white * interval + 2 * model.drift * t / (1 + w * w * t * t);
    w = std::min(portable::exp(portable::log(model.jerk / noise) / 6), kPi / interval);
  }
  return w;
}

double memory_of(const Model& model, double interval) {
  return std::clamp(1 / (cut_off(model, interval) * interval), 1.0, 1e3);
}

template Model fit_model<1>(const std::vector<std::span<const Sample<1>>>&, const NoiseBounds&);
template Model fit_model<2>(const std::vector<std::span<const Sample<2>>>&, const NoiseBounds&);

}  // namespace wingline
