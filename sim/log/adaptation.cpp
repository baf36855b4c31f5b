#include "sim/log/adaptation.hpp"

#include <limits>
#include <utility>

#include "sim/log/statistics.hpp"

namespace wingline {
namespace {

using kalman::Diagnosis;
using kalman::Model;
using kalman::Sample;

// All chosen, not measured.
constexpr double kSureFault = 30;  // a gain that chance gives once in millions of samples
constexpr double kTie = 1.02;  // favours a spike at an end, where every explanation gains the same
constexpr double kJink =
    3;  // m/s2; between two fixes, a body can swerve by this times the step squared
constexpr int kLocalRounds = 8;
constexpr double kReach = 3;           // of a neighbourhood, in units of 1 / the cut-off
constexpr double kAgilityPrior = 0.5;  // how many disturbances the whole log's strength is worth
constexpr double kNoisePrior = 4;
constexpr double kNoisy = 3;       // times the whole log's variance; less may be chance
constexpr double kUnsettled = 6;   // a neighbourhood whose strengths move by more is judged again
constexpr double kCalmest = 0.05;  // times the whole log's jerk

/// Two or three wrong fixes in a row hide one another. This tries leaving out each such patch that
/// reaches sample `at` of a few, and ignores the one that explains the surprises, if any does so
/// clearly better than a manoeuvre whose gain is `rival`.
template <int kAxes>
bool mark_patch(std::span<Sample<kAxes>> few, std::size_t at, double size, double rival,
                const Model& model) {
  constexpr std::size_t kLongest = 3;
  constexpr double kClearly = 1.5;
  kalman::Filter<kAxes> filter;
  const auto surprises_without = [&](std::size_t first, std::size_t count) {
    Series<kAxes> trial(few.begin(), few.end());
    for (Sample<kAxes>& sample : std::span(trial).subspan(first, count)) sample.known = false;
    if (!has_enough<kAxes>(trial)) return std::numeric_limits<double>::infinity();
    double sum = 0;
    for (const Diagnosis& each : filter.diagnose(trial, model)) sum += each.surprise;
    return sum;
  };
  const double all = surprises_without(0, 0);
  for (std::size_t count = 2; count <= kLongest; ++count) {
    // A longer patch leaves the body time for a wider swerve.
    const double seconds =
        few[std::max<std::size_t>(at, 1)].step * static_cast<double>(count + 1) / 2;
    if (size < kJink * seconds * seconds) break;
    std::pair best{all, std::size_t{0}};
    for (std::size_t first = at - std::min(at, count); first <= at && first + count <= few.size();
         ++first)
      best = std::min(best, {surprises_without(first, count), first});
    const double left = best.first / static_cast<double>(kAxes * few.size());
    const double sure = kSureFault * static_cast<double>(count) * std::max(left, 0.5);
    if (!(all - best.first > std::max(sure, kClearly * rival))) continue;
    for (Sample<kAxes>& sample : few.subspan(best.second, count)) {
      if (std::exchange(sample.known, false)) sample.miss = size;
    }
    return true;
  }
  return false;
}

/// The gain of the better of a spike at sample `i` and a step just before it.
template <int kAxes>
double fault_gain(std::span<Sample<kAxes>> samples, const std::vector<Diagnosis>& found,
                  std::size_t i) {
  if (!samples[i].known) return 0;
  const bool can_step = i > 0 && samples[i].jump == kalman::Jump::kNone;
  return std::max(kTie * found[i].spike.gain, can_step ? found[i].step.gain : 0);
}

/// Marks a fault at sample `i` if it explains the surprises about it better than another fault or a
/// manoeuvre does, and leaves little unexplained.
template <int kAxes>
bool mark_fault(std::span<Sample<kAxes>> samples, const std::vector<Diagnosis>& found,
                std::size_t i, std::size_t reach, const Model& model, const NoiseBounds& bounds) {
  constexpr double kClean = 10;  // times the sure gain; a less clear fault may be part of a patch
  const double own = fault_gain(samples, found, i);
  if (!(own > kSureFault) || samples[i].doubt > 0) return false;
  const std::size_t first = i - std::min(i, reach);
  const std::size_t end = std::min(i + 2 * reach, samples.size());
  double manoeuvre = 0;
  double surprises = 0;
  for (std::size_t j = first; j < end; ++j) {
    if (fault_gain(samples, found, j) > own) return false;
    manoeuvre = std::max(manoeuvre, found[j].manoeuvre);
    surprises += found[j].surprise;
  }
  const double left = (surprises - own / kTie) / static_cast<double>(kAxes * (end - first));
  const bool is_spike = own > found[i].step.gain || i == 0;
  const double size = (is_spike ? found[i].spike : found[i].step).size();
  const double seconds = samples[std::max<std::size_t>(i, 1)].step;
  if (2 * own < manoeuvre || size < kJink * seconds * seconds) return false;
  const std::size_t from = first - std::min(first, reach);
  const bool alone = own > manoeuvre && own > kClean * kSureFault * (left - 1);
  if (!alone && mark_patch(samples.subspan(from, end - from), i - from, size, manoeuvre, model))
    return true;
  if (own < manoeuvre || own < kSureFault * left) return false;
  if (is_spike) {
    samples[i].known = false;
    samples[i].miss = size;
  } else {
    samples[i].jump = size >= bounds.least_break ? kalman::Jump::kOfPlace : kalman::Jump::kOfDrift;
  }
  return true;
}

/// Returns whether there were any. The scores just after a fault are stale, so those are skipped.
template <int kAxes>
bool mark_faults(std::span<Sample<kAxes>> samples, const std::vector<Diagnosis>& found,
                 std::size_t reach, const Model& model, const NoiseBounds& bounds) {
  bool any = false;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!mark_fault(samples, found, i, reach, model, bounds)) continue;
    any = true;
    i += 2 * reach;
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
      if (2 * round < kLocalRounds && mark_faults<kAxes>(piece, found, reach, model, bounds))
        continue;
      if (!rescale<kAxes>(piece, found, fade, reach, model)) break;
    }
    std::copy_n(&piece[first - from], end - first, &samples[first]);
  }
}

template void adapt<1>(Series<1>&, const Model&, const NoiseBounds&);
template void adapt<2>(Series<2>&, const Model&, const NoiseBounds&);

}  // namespace wingline
