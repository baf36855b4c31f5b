#include "sim/log/trust.hpp"

#include <algorithm>
#include <utility>

namespace wingline {
namespace {

// All chosen, not measured.
constexpr double kLongStep = 12;  // s; over a longer step the spline must keep near its chord
constexpr std::size_t kFewestResolved = 6;  // fixes; of fewer, a wrong one cannot be picked out
constexpr double kLost = 4;                 // times the furthest miss that noise explains
constexpr double kFastest = 1e4;  // m/s, and m/s2; beyond that the sums have lost their precision

/// Whether the spline leaves the chord of a long step by more than a turn or a climb would.
bool swings(const Knot& before, const Knot& after) {
  constexpr double kLevelSwing = 0.35;  // of the chord; a half circle's is 0.5
  constexpr double kSlack = 0.5;        // m for each second
  const double seconds = after.time - before.time;
  if (seconds <= kLongStep) return false;
  const Vec3 chord = after.position - before.position;
  return std::ranges::any_of(std::array{0.25, 0.5, 0.75}, [&](double share) {
    const Vec3 off = between(before, after, before.time + share * seconds).position -
                     before.position - share * chord;
    return level_part(off).norm() > kLevelSwing * chord.norm() + kSlack * seconds ||
           std::abs(off.y()) > std::abs(chord.y()) / 2 + chord.norm() / 100 + kSlack * seconds;
  });
}

/// Whether the fixes fail to show what happened between two knots: they are too far apart, or they
/// are under four to a circle.
bool is_unresolved(const Knot& before, const Knot& after, const Scales& scales) {
  const double seconds = after.time - before.time;
  if (seconds > kSparse) return true;
  const double change = (after.velocity - before.velocity).norm() * seconds;
  return change > kHeightDilution * scales.least_fault &&
         before.acceleration.dot(after.acceleration) < 0 && before.velocity.dot(after.velocity) < 0;
}

bool is_lost(const Knot& knot, const FixVerdict& verdict) {
  return !(knot.velocity.lpNorm<1>() + knot.acceleration.lpNorm<1>() < kFastest &&
           verdict.miss < kLost);
}

/// Counts the fixes from `first` up to `end`, and moves both past any spikes at the ends.
void trim_spikes(const std::vector<FixVerdict>& verdicts, std::size_t& first, std::size_t& end,
                 Tally& tally) {
  const auto spikes =
      std::ranges::count(&verdicts[first], verdicts.data() + end, true, &FixVerdict::spike);
  const auto others = static_cast<int>(end - first - spikes);
  tally.spikes += static_cast<int>(spikes);
  while (first < end && verdicts[first].spike) ++first;
  while (first < end && verdicts[end - 1].spike) --end;
  (end - first < 2 ? tally.stray : tally.used) += others;
}

}  // namespace

void add_trusted(Knots knots, std::vector<FixVerdict> verdicts, const Scales& scales,
                 Smoothed& smoothed, Tally& tally) {
  const std::size_t count = knots.size();
  const auto keep = [&](std::size_t first, std::size_t end) {
    trim_spikes(verdicts, first, end, tally);
    if (end - first < 2) return;
    if (end - first < kFewestResolved)
      smoothed.unresolved.push_back({knots[first].time, knots[end - 1].time});
    smoothed.runs.push_back(end - first == count ? std::move(knots)
                                                 : Knots(&knots[first], knots.data() + end));
  };
  std::size_t first = 0;
  std::size_t believed = 0;  // the last fix that is no spike
  for (std::size_t i = 0; i < count; ++i) {
    FixVerdict& verdict = verdicts[i];
    const bool lost = is_lost(knots[i], verdict);
    verdict.spike = verdict.spike || lost;
    if (i == 0) continue;
    tally.leaps += static_cast<int>(verdict.leaps);
    if (verdict.leaps || lost || swings(knots[i - 1], knots[i])) {
      keep(std::exchange(first, i), i);
    } else if (verdict.miss > 1) {
      smoothed.unresolved.push_back({knots[i - 1].time, knots[std::min(i + 1, count - 1)].time});
    } else if (is_unresolved(knots[believed], knots[i], scales)) {
      smoothed.unresolved.push_back({knots[believed].time, knots[i].time});
    }
    if (!verdict.spike || first == i) believed = i;
  }
  keep(first, count);
}

}  // namespace wingline
