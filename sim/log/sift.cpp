#include "sim/log/sift.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wingline {
namespace {

// All chosen, not measured.
constexpr double kSameTime = 1e-4;        // s
constexpr double kLongestBridge = 3.5;    // intervals, so two missing fixes and some jitter
constexpr std::size_t kNeighbours = 5;    // steps either side that say what the interval is there
constexpr std::size_t kLongestSpike = 8;  // fixes
constexpr std::size_t kShortestRun = 3;   // fixes
constexpr double kHardestChange = 25;     // m/s2 between a step and the steps about it
constexpr double kOutlying = 12;          // times the log's usual unevenness

double step_time(std::span<const Charted> fixes, std::size_t step) {
  return fixes[step + 1].time - fixes[step].time;
}

Vec3 step_velocity(std::span<const Charted> fixes, std::size_t step) {
  return (fixes[step + 1].position - fixes[step].position) / step_time(fixes, step);
}

/// Loggers change their rate, so a gap is long beside the steps on both sides of it.
bool is_gap(const Run& fixes, std::size_t step) {
  const double seconds = step_time(fixes, step);
  const auto usual = [&](std::size_t first, std::size_t last) {
    std::vector<double> steps;
    for (std::size_t i = first; i < std::min(last, fixes.size() - 1); ++i) {
      steps.push_back(step_time(fixes, i));
    }
    return median(std::move(steps));
  };
  const double interval = std::max(usual(step - std::min(step, kNeighbours), step),
                                   usual(step + 1, step + 1 + kNeighbours));
  return interval > 0 && seconds > kLongestBridge * interval;
}

std::vector<Run> part_at_gaps(Run fixes) {
  double shortest = 1e18;
  for (std::size_t i = 0; i + 1 < fixes.size(); ++i)
    shortest = std::min(shortest, step_time(fixes, i));
  std::vector<Run> runs;
  auto first = fixes.begin();
  for (std::size_t i = 0; i + 1 < fixes.size(); ++i) {
    if (step_time(fixes, i) <= kLongestBridge * shortest || !is_gap(fixes, i)) continue;
    const auto next = fixes.begin() + static_cast<std::ptrdiff_t>(i) + 1;
    runs.emplace_back(std::exchange(first, next), next);
  }
  runs.push_back(runs.empty() ? std::move(fixes) : Run(first, fixes.end()));
  return runs;
}

/// The steps that no flight could make: those far from the median velocity of the steps about them.
std::vector<std::size_t> find_leaps(const Run& fixes) {
  if (fixes.size() < 4) return {};
  const std::size_t steps = fixes.size() - 1;
  std::vector<Vec3> velocities(steps);
  for (std::size_t i = 0; i < steps; ++i) velocities[i] = step_velocity(fixes, i);
  std::vector<double> changes;
  for (std::size_t i = 1; i < steps; i += steps / 500 + 1) {
    changes.push_back((velocities[i] - velocities[i - 1]).norm());
  }
  const double unevenness = steps > 3 * kLongestSpike ? median(std::move(changes)) : 0;

  std::vector<std::size_t> leaps;
  for (std::size_t i = 0; i < steps; ++i) {
    const double most = std::max(kHardestChange * step_time(fixes, i), kOutlying * unevenness);
    const auto differs = [&](std::size_t other) {
      return other >= steps || (velocities[i] - velocities[other]).squaredNorm() > most * most / 4;
    };
    if (!differs(i - 1) && !differs(i + 1)) continue;
    const std::size_t first =
        std::min(i - std::min<std::size_t>(i, 3), steps - std::min<std::size_t>(steps, 7));
    Vec3 usual;
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double> about;
      for (std::size_t j = first; j < std::min(first + 7, steps); ++j)
        about.push_back(velocities[j][axis]);
      usual[axis] = median(std::move(about));
    }
    // The median is of another moment near an end, where a turn has had time to change it.
    const double off_centre = std::abs(static_cast<double>(i) - static_cast<double>(first + 3));
    if ((velocities[i] - usual).norm() > most * (1 + off_centre / 2)) leaps.push_back(i);
  }
  return leaps;
}

/// Drops the short pieces between leaps.
void drop_spikes(Run& fixes, Tally& tally) {
  std::vector<std::size_t> ends = find_leaps(fixes);
  if (ends.empty()) return;
  ends.push_back(fixes.size() - 1);
  const std::size_t longest = std::min(kLongestSpike, (fixes.size() + 2) / 5);
  Run kept;
  std::size_t first = 0;
  for (const std::size_t last : ends) {
    const std::span piece(&fixes[first], last + 1 - first);
    if (piece.size() > longest) kept.insert(kept.end(), piece.begin(), piece.end());
    first = last + 1;
  }
  tally.spikes += static_cast<int>(fixes.size() - kept.size());
  fixes = std::move(kept);
}

}  // namespace

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

void put_in_order(std::vector<Fix>& fixes, Tally& tally) {
  if (!std::ranges::is_sorted(fixes, {}, &Fix::time))
    std::ranges::stable_sort(fixes, {}, &Fix::time);
  const auto end = std::unique(fixes.begin(), fixes.end(), [](const Fix& kept, const Fix& next) {
    return next.time - kept.time < kSameTime;
  });
  tally.repeated += static_cast<int>(fixes.end() - end);
  fixes.erase(end, fixes.end());
}

std::vector<Run> sift(Run fixes, Tally& tally) {
  const std::size_t shortest = std::clamp<std::size_t>(fixes.size() - 1, 2, kShortestRun);
  std::vector<Run> runs;
  const auto keep = [&](Run run) {
    if (run.size() >= shortest) return runs.push_back(std::move(run));
    tally.stray += static_cast<int>(run.size());
  };
  for (Run& whole : part_at_gaps(std::move(fixes))) {
    drop_spikes(whole, tally);
    for (Run& run : part_at_gaps(std::move(whole))) {
      auto first = run.begin();
      for (const std::size_t step : find_leaps(run)) {
        const auto next = run.begin() + static_cast<std::ptrdiff_t>(step) + 1;
        keep({std::exchange(first, next), next});
        ++tally.leaps;
      }
      keep(first == run.begin() ? std::move(run) : Run(first, run.end()));
    }
  }
  return runs;
}

}  // namespace wingline
