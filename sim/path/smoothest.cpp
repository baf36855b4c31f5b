// A quadratic programme with bounds, by a primal-dual interior-point method (Wright 1997). Its
// matrix is banded, so each step is linear in the number of values.
#include "sim/path/smoothest.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/core/interrupt.hpp"

namespace wingline {
namespace {

constexpr std::size_t kBand = kFewestToSmooth;
constexpr int kMostSteps = 80;
constexpr double kSlowestChange = 0.5;   // rad/s; chosen: slower motion follows the values' middle
constexpr double kLeastBarrier = 1e-12;  // any less would be lost in the matrix's rounding
constexpr double kSettled = 1e-4;        // of the room

/// Row i holds the entries from column i on.
using Band = std::vector<std::array<double, kBand>>;

/// The weights of the divided difference over `count` times, times (count - 1) factorial.
std::array<double, kBand> derivative_weights(const double* times, std::size_t count, double unit) {
  std::array<double, kBand> weights{};
  for (std::size_t j = 0; j < count; ++j) {
    weights[j] = 1;
    for (std::size_t k = 0; k < count; ++k) {
      weights[j] *= static_cast<double>(std::max<std::size_t>(k, 1));
      if (k != j) weights[j] *= unit / (times[j] - times[k]);
    }
  }
  return weights;
}

/// Solves a symmetric system by its L D L^T. Returns false if it is not positive definite.
bool solve(Band matrix, std::vector<double>& side) {
  const std::size_t count = side.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (!(matrix[i][0] > 0)) return false;
    for (std::size_t j = 1; j < kBand && i + j < count; ++j) {
      const double factor = matrix[i][j] / matrix[i][0];
      for (std::size_t k = j; k < kBand; ++k) matrix[i + j][k - j] -= factor * matrix[i][k];
      side[i + j] -= factor * side[i];
    }
  }
  for (std::size_t i = count; i-- > 0;) {
    for (std::size_t j = 1; j < kBand && i + j < count; ++j) side[i] -= matrix[i][j] * side[i + j];
    side[i] /= matrix[i][0];
  }
  return true;
}

/// Least squares of `rows` x shifts + `roughness`, with each shift between -1 and 1.
class BoundedFit {
 public:
  BoundedFit(Band rows, std::vector<double> roughness, double last_barrier)
      : rows_(std::move(rows)),
        roughness_(std::move(roughness)),
        last_barrier_(last_barrier),
        normal_(rows_.size() + kBand - 1),
        shifts_(normal_.size()) {
    double barrier = std::max(last_barrier, 1.0);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      barrier += roughness_[i] * roughness_[i] / static_cast<double>(rows_.size());
      for (std::size_t j = 0; j < kBand; ++j) {
        for (std::size_t k = j; k < kBand; ++k) normal_[i + j][k - j] += rows_[i][j] * rows_[i][k];
      }
    }
    duals_.assign(shifts_.size(), {barrier, barrier});
  }

  /// Every step stays within the bounds, so the last is an answer even if it is not the best.
  const std::vector<double>& shifts() {
    for (int steps = 0; steps < kMostSteps && step(); ++steps) allow_interrupt();
    return shifts_;
  }

 private:
  static constexpr std::array<double, 2> kSides{1, -1};

  [[nodiscard]] double slack(std::size_t i, std::size_t side) const {
    return 1 - kSides[side] * shifts_[i];
  }

  [[nodiscard]] std::vector<double> downhill() const {
    std::vector<double> slope(shifts_.size());
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      double residual = roughness_[i];
      for (std::size_t j = 0; j < kBand; ++j) residual += rows_[i][j] * shifts_[i + j];
      for (std::size_t j = 0; j < kBand; ++j) slope[i + j] -= rows_[i][j] * residual;
    }
    return slope;
  }

  /// One step of Newton's method, toward a weaker barrier. Returns whether another is needed.
  bool step() {
    constexpr double kWeakening = 0.2;
    constexpr double kShortOfTheBound = 0.99;
    const std::size_t count = shifts_.size();
    double gap = 0;
    for (std::size_t i = 0; i < count; ++i)
      gap += duals_[i][0] * slack(i, 0) + duals_[i][1] * slack(i, 1);
    const double barrier =
        std::max(kWeakening * gap / static_cast<double>(2 * count), last_barrier_);

    Band matrix = normal_;
    std::vector<double> move = downhill();
    for (std::size_t i = 0; i < count; ++i) {
      matrix[i][0] += duals_[i][0] / slack(i, 0) + duals_[i][1] / slack(i, 1);
      move[i] += barrier / slack(i, 1) - barrier / slack(i, 0);
    }
    if (!solve(std::move(matrix), move)) return false;

    std::vector<std::array<double, 2>> dual_move(count);
    double overshoot = kShortOfTheBound;
    double longest = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (!std::isfinite(move[i])) return false;
      longest = std::max(longest, std::abs(move[i]));
      for (const std::size_t side : {0, 1}) {
        const double closing = kSides[side] * move[i] / slack(i, side);
        dual_move[i][side] = barrier / slack(i, side) + duals_[i][side] * (closing - 1);
        overshoot = std::max({overshoot, closing, -dual_move[i][side] / duals_[i][side]});
      }
    }
    const double share = kShortOfTheBound / overshoot;
    for (std::size_t i = 0; i < count; ++i) {
      shifts_[i] += share * move[i];
      for (const std::size_t side : {0, 1}) duals_[i][side] += share * dual_move[i][side];
    }
    return barrier > last_barrier_ || share < 1 || longest > kSettled;
  }

  Band rows_;
  std::vector<double> roughness_;
  double last_barrier_;
  Band normal_;
  std::vector<double> shifts_;
  std::vector<std::array<double, 2>> duals_;  // of the upper and the lower bound
};

}  // namespace

std::vector<double> smoothest_within(const std::vector<double>& times, std::vector<double> values,
                                     const std::vector<double>& room,
                                     const std::vector<double>& turn_rates) {
  const double widest = std::ranges::max(room);
  if (widest == 0) return values;
  const double gap = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  Band rows(times.size() + 1 - kBand);
  std::vector<double> roughness(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = derivative_weights(&times[i], kBand, gap);
    const auto second = derivative_weights(&times[i + 1], 3, gap);
    const double turn = turn_rates[i + 2] * gap;
    for (std::size_t j = 0; j < 3; ++j) rows[i][j + 1] += turn * turn * second[j];
    for (std::size_t j = 0; j < kBand; ++j) {
      roughness[i] += rows[i][j] * (values[i + j] - values[i + 2]) / widest;
      rows[i][j] *= room[i + j] / widest;
    }
  }
  const double squared = kSlowestChange * gap * kSlowestChange * gap;
  BoundedFit fit(std::move(rows), std::move(roughness),
                 std::max(squared * squared * squared * squared, kLeastBarrier));
  const std::vector<double>& shifts = fit.shifts();
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += room[i] * shifts[i];
  return values;
}

}  // namespace wingline
