#include "sim/path/zero_g.hpp"

#include <algorithm>

namespace wingline {
namespace {

// All chosen, not measured. Between keys, a quick pass through 0 g misses it by a little: by up to
// what the lift changes in one row, but never by as much as a level turn does.
constexpr double kWidestMiss = 0.6 * kGravity;
constexpr double kClearOfMiss = 2;     // misses; from there out, the lift shows the roll again
constexpr double kLeastGrowth = 1.15;  // a row; a lift that grows less has come out of the pass
constexpr double kSharpestBend = 1.1;  // of the largest step in a pass; only noise bends more
constexpr std::size_t kApproach = 2;   // rows either side of a pass that count toward that

/// The rows either side of a pass through 0 g.
struct Pass {
  std::size_t before, after;
};

bool is_smooth(std::span<const Vec3> lift, Pass pass) {
  const std::size_t first = pass.before - std::min(pass.before, kApproach);
  const std::size_t last = std::min(pass.after + kApproach, lift.size() - 1);
  double step = 0;
  double bend = 0;
  for (std::size_t row = first + 1; row < last; ++row) {
    step = std::max(step, (lift[row + 1] - lift[row - 1]).norm() / 2);
    bend = std::max(bend, (lift[row + 1] - 2 * lift[row] + lift[row - 1]).norm());
  }
  return bend <= kSharpestBend * step;
}

/// How near to 0 the lift comes between a row and the next.
double miss_after(std::span<const Vec3> lift, std::size_t row) {
  const Vec3 step = lift[row + 1] - lift[row];
  const double share = step.isZero(0) ? 0 : clamp01(-lift[row].dot(step) / step.squaredNorm());
  return (lift[row] + step * share).norm();
}

/// Those that last at most `longest` rows. Through any longer one, the roll is simply held.
std::vector<Pass> find_passes(std::span<const Vec3> lift, std::size_t longest, double weakest) {
  std::vector<Pass> passes;
  const std::size_t last = lift.size() - 1;
  for (std::size_t row = 0; row < last; ++row) {
    const double miss = miss_after(lift, row);
    if (miss > std::clamp((lift[row + 1] - lift[row]).norm(), weakest / 2, kWidestMiss) ||
        (row + 1 < last && miss_after(lift, row + 1) < miss))
      continue;
    const auto widens = [&](std::size_t from, std::size_t to) {
      const double size = lift[from].norm();
      return size < weakest ||
             (size < kClearOfMiss * miss && lift[to].norm() > kLeastGrowth * size);
    };
    const std::size_t earliest =
        std::max(passes.empty() ? 0 : passes.back().after, row - std::min(row, longest));
    Pass pass{row, row + 1};
    while (pass.before > earliest && widens(pass.before, pass.before - 1)) --pass.before;
    while (pass.after < std::min(last, row + longest) && widens(pass.after, pass.after + 1))
      ++pass.after;
    if (pass.after - pass.before <= longest && lift[pass.before].dot(lift[pass.after]) < 0 &&
        is_smooth(lift, pass)) {
      passes.push_back(pass);
      row = pass.after - 1;
    }
  }
  return passes;
}

/// The lift with its sign turned at each pass, so that it lies along the wing's up axis throughout.
std::vector<Vec3> unfolded(std::span<const Vec3> lift, const std::vector<Pass>& passes) {
  std::vector<Vec3> up(lift.begin(), lift.end());
  for (std::size_t i = 0; i < passes.size(); i += 2) {
    const std::size_t end = i + 1 < passes.size() ? passes[i + 1].after : lift.size();
    for (std::size_t row = passes[i].after; row < end; ++row) up[row] = -up[row];
  }
  for (const auto [before, after] : passes) {
    for (std::size_t row = before + 1; row < after; ++row) {
      const double share = static_cast<double>(row - before) / static_cast<double>(after - before);
      up[row] = mix(up[before], up[after], share);
    }
  }
  return up;
}

}  // namespace

std::vector<bool> bridge_zero_g(std::span<Vec3> lift, std::span<const Vec3> brief_lift,
                                std::span<const Vec3> nose, std::size_t reach, double weakest) {
  const std::size_t count = lift.size();
  std::vector<bool> bridged(count);
  const std::vector<Pass> passes = find_passes(brief_lift, 2 * reach, weakest);
  if (passes.empty()) return bridged;
  const std::vector<Vec3> up = unfolded(brief_lift, passes);

  // The window narrows toward each pass, so that it joins the usual one without a step.
  std::vector<std::size_t> reaches(count, reach);
  for (const auto [before, after] : passes) {
    for (std::size_t row = before - std::min(before, reach); row < std::min(after + reach, count);
         ++row) {
      const std::size_t away = row < before ? before - row : row - std::min(row, after);
      reaches[row] = std::min(reaches[row], std::max<std::size_t>(away, 1));
    }
  }
  for (std::size_t row = 0; row < count; ++row) {
    if (reaches[row] == reach) continue;
    const std::size_t first = row - std::min(row, reaches[row]);
    const std::size_t last = std::min(row + reaches[row], count - 1);
    Vec3 sum = (up[first] + up[last]) / -2;
    for (std::size_t near = first; near <= last; ++near) sum += up[near];
    const Vec3 ahead = nose[row].normalized();
    lift[row] = (sum - ahead * sum.dot(ahead)).normalized() * kGravity;
    bridged[row] = true;
  }
  return bridged;
}

}  // namespace wingline
