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
constexpr double kLeastJerk = 1e-4;        // m2/s5, so that no log is smoothed over a whole turn
constexpr double kLeastWhite = 1e-6;       // of the variance that jerk adds in a step
constexpr std::size_t kFewestJudged = 10;  // samples; fewer are not smoothed at all
constexpr int kFitRounds = 30;
constexpr double kSettled = 0.05;  // the share by which the strengths still change in a round
constexpr double kWildest = 16;    // times what is expected; one sample can call for no more
constexpr double kSureFault = 30;  // a gain that chance gives once in millions of samples
constexpr double kJink =
    3;  // m/s2; between two fixes, a body can swerve by this times the step squared
constexpr int kLocalRounds = 8;
constexpr double kReach = 3;           // of a neighbourhood, in units of 1 / the cut-off
constexpr double kAgilityPrior = 0.5;  // how many disturbances the whole log's strength is worth
constexpr double kNoisePrior = 4;
constexpr double kNoisy = 3;       // times the whole log's variance; less may be chance
constexpr double kUnsettled = 6;   // a neighbourhood whose strengths move by more is judged again
constexpr double kCalmest = 0.05;  // times the whole log's jerk

/// The variance that the noise can have. Fixes that are seconds apart see a tight circle as
/// scatter, and no likelihood can tell the two apart; but a receiver does not scatter so far.
double most_noise(double interval) {
  constexpr double kReceiverNoise = 3;  // m
  constexpr double kAliasing = 3;       // s between fixes: five or six to a tight circle
  const double ratio = std::max(kAliasing / interval, 1.0);
  const double deviation = kReceiverNoise * ratio * ratio;
  return deviation * deviation;
}

double fifth_power(double x) { return x * x * x * x * x; }

template <int kAxes>
bool has_enough(std::span<const Sample<kAxes>> samples) {
  return std::ranges::count(samples, true, &Sample<kAxes>::known) > 3;
}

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

/// The means of each `count` samples in turn.
template <int kAxes>
Series<kAxes> averaged(std::span<const Sample<kAxes>> samples, std::size_t count) {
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
      if (!sample.known) continue;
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

/// Marks the spikes and steps that each explain the surprises about them better than a manoeuvre
/// does, and leave little unexplained. Returns whether there were any.
template <int kAxes>
bool mark_faults(std::span<Sample<kAxes>> samples, const std::vector<Diagnosis>& found,
                 std::size_t reach, const NoiseBounds& bounds) {
  constexpr double kTie = 1.02;  // at an end of a series, every explanation gains the same
  const auto gain = [&](std::size_t i) {
    if (!samples[i].known) return 0.0;
    const bool can_step = i > 0 && samples[i].jump == kalman::Jump::kNone;
    return std::max(kTie * found[i].spike.gain, can_step ? found[i].step.gain : 0);
  };
  bool any = false;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double own = gain(i);
    if (!(own > kSureFault) || samples[i].doubt > 0) continue;
    const std::size_t first = i - std::min(i, reach);
    const std::size_t end = std::min(i + 2 * reach, samples.size());
    double rival = 0;
    double surprises = 0;
    for (std::size_t j = first; j < end; ++j) {
      rival = std::max({rival, j == i ? 0 : gain(j), found[j].manoeuvre});
      surprises += found[j].surprise;
    }
    const double left = (surprises - own / kTie) / static_cast<double>(kAxes * (end - first));
    const bool is_spike = own > found[i].step.gain || i == 0;
    const double size = (is_spike ? found[i].spike : found[i].step).size();
    const double seconds = samples[std::max<std::size_t>(i, 1)].step;
    if (rival > own || own < kSureFault * left || size < kJink * seconds * seconds) continue;
    if (is_spike) {
      samples[i].known = false;
      samples[i].miss = size;
    } else {
      const bool large = size >= bounds.least_break;
      samples[i].jump = large ? kalman::Jump::kOfPlace : kalman::Jump::kOfDrift;
    }
    any = true;
    i = end;
  }
  return any;
}

/// Moves each sample's agility and noisiness to what its neighbourhood calls for, as far as that
/// outweighs the whole log's. Returns whether any rose far.
template <int kAxes>
bool rescale(std::span<Sample<kAxes>> samples, const std::vector<Diagnosis>& found, double fade,
             std::size_t reach, const Model& model) {
  std::vector<Eigen::Array4d> sums(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Diagnosis& each = found[i];
    sums[i] << samples[i].agility * each.jerk.found, each.jerk.expected,
        samples[i].noisiness * (each.white.found + each.drift.found),
        each.white.expected + each.drift.expected;
  }
  add_faded_neighbours(sums, [&](std::size_t) { return fade; });
  const auto called_for = [&](std::size_t i) {
    return (kAgilityPrior + std::max(sums[i][0], 0.0)) /
           (kAgilityPrior + std::max(sums[i][1], 0.0));
  };
  // At an end, a bad fix cannot be told from the start of a manoeuvre. So the path there is no more
  // agile than the whole log's, or than it is further in.
  const std::size_t edge = std::min(2 * reach, (samples.size() - 1) / 2);
  bool unsettled = false;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Sample<kAxes>& sample = samples[i];
    const Eigen::Array4d sum = sums[i].max(0);
    const std::size_t inside = std::clamp(i, edge, samples.size() - 1 - edge);
    const double agility = std::clamp(called_for(i), kCalmest, std::max(called_for(inside), 1.0));
    double noisiness = (kNoisePrior + sum[2]) / (kNoisePrior + sum[3]);
    if (noisiness > kNoisy) {
      const double most = most_noise(samples[std::max<std::size_t>(i, 1)].step);
      noisiness = std::max(std::min(noisiness, most / (model.white + model.drift)), 1.0);
    } else {
      noisiness = 1;
    }
    unsettled = unsettled || agility > kUnsettled * sample.agility ||
                noisiness > kNoisy * sample.noisiness || sample.noisiness > kUnsettled * noisiness;
    sample.agility = agility;
    sample.noisiness = noisiness;
  }
  return unsettled;
}

}  // namespace

template <int kAxes>
Model fit_model(const std::vector<std::span<const Sample<kAxes>>>& stretches,
                const NoiseBounds& bounds) {
  constexpr double kResponsesAMean = 4.0 / 3;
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
  const double count = std::round(
      std::min(kResponsesAMean * bounds.response / bounds.interval, known / kFewestMeans));
  const Model direct = most_likely(stretches, bounds);
  if (count < 2) return direct;
  std::vector<Series<kAxes>> means;
  means.reserve(stretches.size());
  for (const auto samples : stretches)
    means.push_back(averaged(samples, static_cast<std::size_t>(count)));
  NoiseBounds slower = bounds;
  slower.interval *= count;
  slower.least_white /= count;
  Model coarse = most_likely<kAxes>({means.begin(), means.end()}, slower);
  coarse.white *= count;
  return cut_off(coarse, bounds.interval) < cut_off(direct, bounds.interval) ? coarse : direct;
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

template <int kAxes>
void adapt(Series<kAxes>& samples, const Model& model, const NoiseBounds& bounds) {
  // A fix is felt for only so many others, so pieces with margins can be judged apart, and only
  // those that hold trouble need to be judged again.
  const double memory = memory_of(model, bounds.interval);
  const auto reach = static_cast<std::size_t>(2 * memory) + 2;
  const std::size_t margin = 3 * reach;
  const std::size_t length = 16 * margin;
  const double fade = 1 - 1 / (1 + kReach * memory);
  kalman::Filter<kAxes> filter;
  Series<kAxes> piece;
  for (std::size_t first = 0; first < samples.size(); first += length) {
    const std::size_t end = std::min(first + length, samples.size());
    const std::size_t from = first - std::min(first, margin);
    piece.assign(&samples[from], samples.data() + std::min(end + margin, samples.size()));
    for (int round = 0; round < kLocalRounds && piece.size() >= kFewestJudged; ++round) {
      if (!has_enough<kAxes>(piece)) break;
      const std::vector<Diagnosis>& found = filter.diagnose(piece, model);
      if (2 * round < kLocalRounds && mark_faults<kAxes>(piece, found, reach, bounds)) continue;
      if (!rescale<kAxes>(piece, found, fade, reach, model)) break;
    }
    std::copy_n(&piece[first - from], end - first, &samples[first]);
  }
}

template Model fit_model<1>(const std::vector<std::span<const Sample<1>>>&, const NoiseBounds&);
template Model fit_model<2>(const std::vector<std::span<const Sample<2>>>&, const NoiseBounds&);
template void adapt<1>(Series<1>&, const Model&, const NoiseBounds&);
template void adapt<2>(Series<2>&, const Model&, const NoiseBounds&);

}  // namespace wingline
