#include "sim/log/smooth.hpp"

#include <tbb/parallel_invoke.h>

#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <utility>

#include "sim/core/interrupt.hpp"

namespace wingline {
namespace {

// The noise is judged on some blocks of the fixes that move, spread evenly through the log.
constexpr std::size_t kBlock = 256;
constexpr std::size_t kMostBlocks = 32;
constexpr double kMoving = 5;             // m/s
constexpr std::size_t kSettling = 3;      // fixes that only say where the filter starts
constexpr std::size_t kFewestJudged = 8;  // fewer are not smoothed at all
constexpr double kStiffest = -28;         // the logarithm of the agility
constexpr double kSupplest = 12;

using Block = std::span<const Charted>;
using Matrix3 = Eigen::Matrix3d;

/// The level axes share one filter, as two columns. Height has its own.
template <int kAxes>
using Row = Eigen::Matrix<double, 1, kAxes>;
template <int kAxes>
using State = Eigen::Matrix<double, 3, kAxes>;  // place, velocity, acceleration

template <int kAxes>
Row<kAxes> measured(const Charted& fix) {
  if constexpr (kAxes == 1) {
    return Row<1>(fix.position.y());
  } else {
    return {fix.position.x(), fix.position.z()};
  }
}

/// Multiplies by the transition over `h`, from the left.
template <class Matrix>
void carry(Matrix&& rows, double h) {
  rows.row(0) += h * (rows.row(1) + (h / 2) * rows.row(2));
  rows.row(1) += h * rows.row(2);
}

/// What the filter expects at a fix, in units of the noise's variance, and how wrong it is.
template <int kAxes>
struct Forecast {
  State<kAxes> state;
  Matrix3 covariance;
  Row<kAxes> surprise;
};

template <int kAxes, class Visit>
void filter(Block fixes, double interval, double agility, const Visit& visit) {
  const double per_interval = 1 / interval;
  Forecast<kAxes> now{
      State<kAxes>::Zero(), Matrix3::Identity() * (1e7 * std::max(agility, 1.0)), {}};
  now.state.row(0) = measured<kAxes>(fixes[0]);
  now.state.row(1) =
      (measured<kAxes>(fixes[1]) - now.state.row(0)) * (interval / (fixes[1].time - fixes[0].time));
  double last_step = 0;
  Matrix3 jerk = Matrix3::Zero();
  for (std::size_t i = 0; i < fixes.size(); ++i) {
    const double h = i > 0 ? (fixes[i].time - fixes[i - 1].time) * per_interval : 0;
    if (h != std::exchange(last_step, h)) {
      const double h2 = h * h;
      jerk << h2 * h2 / 20, h2 * h / 8, h2 / 6, h2 * h / 8, h2 / 3, h / 2, h2 / 6, h / 2, 1;
      jerk *= agility * h;
    }
    carry(now.state, h);
    carry(now.covariance, h);
    carry(now.covariance.transpose(), h);
    now.covariance += jerk;
    now.surprise = measured<kAxes>(fixes[i]) - now.state.row(0);
    visit(i, now);
    const Vec3 shared = now.covariance.col(0);
    const Vec3 gain = shared * (1 / (shared[0] + 1));
    now.state += gain * now.surprise;
    now.covariance -= gain * shared.transpose();
    now.covariance.template triangularView<Eigen::StrictlyUpper>() = now.covariance.transpose();
  }
}

/// The agility and the noise under which the blocks are most likely.
template <int kAxes>
std::pair<double, double> fit(const std::vector<Block>& blocks, double interval, double rounding) {
  double variance = 0;
  double count = 0;
  const auto unlikelihood = [&](double log_agility) {
    double squares = 0;
    double logs = 0;
    double product = 1;
    count = 0;
    for (const Block block : blocks) {
      filter<kAxes>(block, interval, portable::exp(log_agility),
                    [&](std::size_t i, const auto& at) {
                      if (i < kSettling) return;
                      const double spread = std::max(at.covariance(0, 0), 0.0) + 1;
                      squares += at.surprise.squaredNorm() / (kAxes * spread);
                      if ((product *= spread) > 1e100)
                        logs += portable::log(std::exchange(product, 1));
                      ++count;
                    });
    }
    if (count == 0) return 0.0;
    variance = std::max({squares / count, rounding * rounding, 1e-18});
    return portable::log(variance) + (squares / variance + logs + portable::log(product)) / count;
  };
  std::uintmax_t most = 40;
  const double best =
      boost::math::tools::brent_find_minima(unlikelihood, kStiffest, kSupplest, 6, most).first;
  if (count < kFewestJudged) return {portable::exp(kSupplest), rounding};
  unlikelihood(best);
  return {portable::exp(best), std::sqrt(variance)};
}

/// The backward pass is Bryson and Frazier's, which inverts nothing.
template <int kAxes>
void smooth_axes(const Run& run, double interval, double agility, Knots& knots) {
  std::vector<Forecast<kAxes>> forecasts;
  forecasts.reserve(run.size());
  filter<kAxes>(run, interval, agility,
                [&](std::size_t, const auto& at) { forecasts.push_back(at); });
  State<kAxes> pull = State<kAxes>::Zero();
  for (std::size_t i = run.size(); i-- > 0;) {
    const auto& [state, covariance, surprise] = forecasts[i];
    pull.row(0) += (surprise - covariance.row(0) * pull) * (1 / (covariance(0, 0) + 1));
    const State<kAxes> best = state + covariance * pull;
    for (int column = 0; column < kAxes; ++column) {
      const int axis = kAxes == 1 ? 1 : 2 * column;
      knots[i].position[axis] = best(0, column);
      knots[i].velocity[axis] = best(1, column) / interval;
      knots[i].acceleration[axis] = best(2, column) / (interval * interval);
    }
    const double h = i > 0 ? (run[i].time - run[i - 1].time) / interval : 0;
    pull.row(2) += h * (pull.row(1) + (h / 2) * pull.row(0));
    pull.row(1) += h * pull.row(0);
  }
}

bool is_moving(Block block) {
  std::size_t fast = 0;
  for (std::size_t i = 1; i < block.size(); ++i) {
    const double least = kMoving * (block[i].time - block[i - 1].time);
    fast += (block[i].position - block[i - 1].position).squaredNorm() > least * least ? 1 : 0;
  }
  return 5 * fast >= 4 * block.size();
}

std::vector<Block> judged_blocks(const std::vector<Run>& runs) {
  std::vector<Block> all;
  for (const Run& run : runs) {
    for (std::size_t first = 0; first + 1 < run.size(); first += kBlock) {
      all.emplace_back(&run[first], std::min(kBlock, run.size() - first));
    }
  }
  if (std::ranges::any_of(all, is_moving)) std::erase_if(all, std::not_fn(is_moving));
  std::vector<Block> some(std::min(all.size(), kMostBlocks));
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[i * all.size() / some.size()];
  return some;
}

}  // namespace

Smoother::Smoother(const std::vector<Run>& runs, const std::array<double, 2>& rounding) {
  const std::vector<Block> blocks = judged_blocks(runs);
  std::vector<double> steps;
  for (const Block block : blocks) {
    for (std::size_t i = 1; i < block.size(); ++i)
      steps.push_back(block[i].time - block[i - 1].time);
  }
  interval_ = median(std::move(steps));
  tbb::parallel_invoke(
      [&] { std::tie(level_.agility, level_.noise) = fit<2>(blocks, interval_, rounding[0]); },
      [&] { std::tie(height_.agility, height_.noise) = fit<1>(blocks, interval_, rounding[1]); });
}

Knots Smoother::smooth(const Run& run) const {
  allow_interrupt();
  Knots knots(run.size());
  for (std::size_t i = 0; i < run.size(); ++i) static_cast<Charted&>(knots[i]) = run[i];
  smooth_axes<2>(run, interval_, level_.agility, knots);
  smooth_axes<1>(run, interval_, height_.agility, knots);
  return knots;
}

Fidelity Smoother::fidelity() const {
  // The smoother's steady errors have variances of w^3 / 6 and w^5 / 3 times the noise's, where w
  // is its cut-off in radians an interval.
  Fidelity found{interval_, level_.noise, height_.noise};
  for (const Model& model : {level_, height_}) {
    const double w = std::min(portable::exp(portable::log(model.agility) / 6), kPi);
    const double speed = model.noise * std::sqrt(w * w * w / 6) / interval_;
    found.speed_noise = std::max(found.speed_noise, speed);
    found.load_noise =
        std::max(found.load_noise, speed * w * std::numbers::sqrt2 / (interval_ * kGravity));
  }
  return found;
}

Knot between(const Knot& before, const Knot& after, double time) {
  Knot knot = before;
  knot.time = time;
  const double h = after.time - before.time;
  const double s = time - before.time;
  knot.position += s * (before.velocity + (s / 2) * before.acceleration);
  knot.velocity += s * before.acceleration;
  if (h == 0) return knot;

  // The three higher terms make up what the parabola misses at the far end.
  const Vec3 place =
      after.position - before.position - h * (before.velocity + (h / 2) * before.acceleration);
  const Vec3 pace = h * (after.velocity - before.velocity - h * before.acceleration);
  const Vec3 bend = (h * h / 2) * (after.acceleration - before.acceleration);
  const Vec3 third = 10 * place - 4 * pace + bend;
  const Vec3 fourth = -15 * place + 7 * pace - 2 * bend;
  const Vec3 fifth = 6 * place - 3 * pace + bend;
  const double u = s / h;
  knot.position += u * u * u * (third + u * (fourth + u * fifth));
  knot.velocity += u * u / h * (3 * third + u * (4 * fourth + 5 * u * fifth));
  knot.acceleration += u / (h * h) * (6 * third + u * (12 * fourth + 20 * u * fifth));
  knot.convergence += u * wrap_angle(after.convergence - before.convergence);
  knot.scale = mix(before.scale, after.scale, u);
  return knot;
}

}  // namespace wingline
