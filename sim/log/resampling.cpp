#include "sim/log/resampling.hpp"

#include <limits>

#include "sim/log/statistics.hpp"

namespace wingline {
namespace {

// All chosen, not measured.
constexpr double kClearMove = 3;           // grains; a shorter move may be rounding alone
constexpr double kBriefHold = 2.5;         // s; a longer one is stale only if the body then moved
constexpr double kClearSpeed = 1.5;        // at this many m/s
constexpr double kCaughtUp = 0.5;          // of the speed about a hold
constexpr double kOnTheLine = 1.5;         // grains of bend that rounding alone can give
constexpr std::size_t kFewestCorners = 5;  // that show a log to be interpolated
constexpr double kLongestLine = 10;        // s between true fixes; longer lines are real legs
constexpr double kZeroJump = 10;           // m from zero to the first true height

constexpr double kNoHeight = std::numeric_limits<double>::quiet_NaN();

/// Marks the rows that repeat a value which the body has left. A body that truly stops starts again
/// slowly, but after a stale value the log leaps to where the body has got to.
template <class Distance>
std::vector<bool> find_stale(const Run& fixes, double grain, const Distance& distance) {
  std::vector<std::size_t> fresh;  // the rows with a new value
  for (std::size_t i = 0; i < fixes.size(); ++i) {
    if (i == 0 || distance(fixes[i - 1], fixes[i]) != 0) fresh.push_back(i);
  }
  const auto moved = [&](std::size_t k) { return distance(fixes[fresh[k]], fixes[fresh[k + 1]]); };
  const auto lasted = [&](std::size_t k) {
    return fixes[fresh[k + 1]].time - fixes[fresh[k]].time;
  };
  const auto speed = [&](std::size_t k) {
    return k < fresh.size() - 1 ? moved(k) / lasted(k) : std::numeric_limits<double>::infinity();
  };
  const auto is_stale = [&](std::size_t k) {
    if (k + 1 == fresh.size()) {
      // Nothing follows the last value, so it is stale if it is brief and was reached at speed.
      return k > 0 && moved(k - 1) > kClearMove * grain && speed(k - 1) > kClearSpeed &&
             fixes.back().time - fixes[fresh[k]].time <= std::max(kBriefHold, lasted(k - 1));
    }
    return moved(k) > kClearMove * grain && (lasted(k) <= kBriefHold || speed(k) > kClearSpeed) &&
           speed(k) > kCaughtUp * std::min(speed(k - 1), speed(k + 1));
  };
  std::vector<bool> stale(fixes.size());
  for (std::size_t k = 0; k < fresh.size(); ++k) {
    const std::size_t end = k + 1 < fresh.size() ? fresh[k + 1] : fixes.size();
    if (end == fresh[k] + 1 || !is_stale(k)) continue;
    for (std::size_t i = fresh[k] + 1; i < end; ++i) stale[i] = true;
  }
  return stale;
}

/// Twice the distance of each row from the line through its neighbours, in m. The row may belong
/// where its stamp puts it or half way, since its stamp may be wrong.
std::vector<double> bends_of(const Run& fixes) {
  std::vector<double> bends(fixes.size());
  for (std::size_t i = 1; i + 1 < fixes.size(); ++i) {
    const double both = fixes[i + 1].time - fixes[i - 1].time;
    const double share = both > 0 ? step_time(fixes, i - 1) / both : 0.5;
    const auto off = [&](double along) {
      return level_part(fixes[i].position -
                        mix(fixes[i - 1].position, fixes[i + 1].position, along))
          .norm();
    };
    bends[i] = 2 * std::min(off(share), off(0.5));
  }
  return bends;
}

/// A corner is a bend with a straight line on at least one side. A true fix that falls between two
/// rows bends both, and the corner is then the one that bends more.
bool is_corner(const std::vector<double>& bends, std::size_t i, double grain) {
  constexpr double kStraight = 0.01;  // of the corner's own bend
  const double straight = std::max(kOnTheLine * grain, kStraight * bends[i]);
  return bends[i] > kClearMove * straight && bends[i] > bends[i - 1] && bends[i] >= bends[i + 1] &&
         std::min(bends[i - 1], bends[i + 1]) <= straight;
}

/// How many rows there are to each true fix; 0 unless nearly all bending is at regular corners.
std::size_t rows_to_a_fix(const Run& fixes, const std::vector<double>& bends, double grain) {
  constexpr double kNearlyAll = 0.8;
  std::vector<double> spacings;
  std::vector<double> seconds;
  double bending = 0;
  double at_corners = 0;
  for (std::size_t i = 1, last = 0; i + 1 < fixes.size(); ++i) {
    if (bends[i] > kClearMove * kOnTheLine * grain) bending += std::sqrt(bends[i]);
    if (!is_corner(bends, i, grain)) continue;
    at_corners += std::sqrt(bends[i]) + std::sqrt(std::max(bends[i - 1], bends[i + 1]));
    if (last > 0) spacings.push_back(static_cast<double>(i - last));
    if (last > 0) seconds.push_back(fixes[i].time - fixes[last].time);
    last = i;
  }
  if (spacings.size() < kFewestCorners || at_corners < kNearlyAll * bending) return 0;
  const double spacing = median(spacings);
  const auto regular = std::ranges::count_if(
      spacings, [&](double each) { return std::abs(each - spacing) <= 1 + spacing / 5; });
  if (2 * regular < std::ssize(spacings) || median(seconds) > kLongestLine) return 0;
  return static_cast<std::size_t>(spacing);
}

/// Keeps the corners, and rows at the same spacing wherever the flight is too straight to show any.
std::vector<bool> find_interpolated(const Run& fixes, double grain) {
  const std::vector<double> bends = bends_of(fixes);
  const std::size_t spacing = rows_to_a_fix(fixes, bends, grain);
  std::vector<bool> filler(fixes.size(), spacing > 1);
  if (spacing < 2) return filler;
  std::size_t at = 1;
  while (!is_corner(bends, at, grain)) ++at;
  // Rows before the first true fix are on a line from one that the log does not hold.
  at %= spacing;
  while (at < fixes.size()) {
    filler[at] = false;
    const std::size_t end = std::min(at + spacing + spacing / 2 + 1, fixes.size() - 1);
    std::size_t next = at + (spacing + 1) / 2;
    while (next < end && !is_corner(bends, next, grain)) ++next;
    at = next < end ? next : at + spacing;
  }
  return filler;
}

}  // namespace

void drop_resampled(Run& fixes, const Grain& grain, Tally& tally) {
  const auto level = [](const Charted& a, const Charted& b) {
    return level_part(b.position - a.position).norm();
  };
  const auto height = [](const Charted& a, const Charted& b) {
    return std::abs(b.position.y() - a.position.y());
  };
  tally.resampled += drop_marked(fixes, find_stale(fixes, grain.level, level));
  tally.resampled += drop_marked(fixes, find_interpolated(fixes, grain.level));
  // A height repeats by chance at the top of any climb, so only a habit of it counts.
  constexpr double kHabit = 0.1;  // of the rows
  const std::vector<bool> stale = find_stale(fixes, grain.height, height);
  if (static_cast<double>(std::ranges::count(stale, true)) <
      kHabit * static_cast<double>(fixes.size()))
    return;
  for (std::size_t i = 0; i < fixes.size(); ++i) {
    if (stale[i]) fixes[i].position.y() = kNoHeight;
  }
}

void drop_zero_heights(Run& fixes, Tally& tally) {
  const auto is_zero = [](const Charted& fix) { return fix.position.y() == 0; };
  // Whether the height at `edge` is far from zero, for the rate at which it changes at `beyond`.
  const auto jumps = [&](std::size_t edge, std::size_t beyond) {
    if (edge >= fixes.size()) return true;
    const double height = fixes[edge].position.y();
    const double change = beyond < fixes.size() ? fixes[beyond].position.y() - height : 0;
    return std::abs(height) > std::max(kZeroJump, kClearMove * std::abs(change));
  };
  std::vector<bool> leading(fixes.size());
  for (std::size_t first = 0, end = 0; first < fixes.size(); first = end + 1) {
    for (end = first; end < fixes.size() && is_zero(fixes[end]);) ++end;
    // A single zero is left to be found as a spike.
    if (end - first < 2 || end - first == fixes.size()) continue;
    if (!jumps(first - 1, first - 2) || !jumps(end, end + 1)) continue;
    for (std::size_t i = first; i < end; ++i) {
      fixes[i].position.y() = kNoHeight;
      leading[i] = first == 0;
    }
  }
  tally.zero_height += drop_marked(fixes, leading);
}

}  // namespace wingline
