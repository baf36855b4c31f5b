#include "sim/path/curve.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "sim/core/error.hpp"
#include "sim/core/interrupt.hpp"
#include "sim/core/simd.hpp"
#include "sim/path/slopes.hpp"

namespace wingline {
namespace {

constexpr std::size_t kBucketsPerKey = 4;
constexpr std::size_t kSamplesPerTask = 8192;

void check_keys(const Keys& keys) {
  if (keys.size() < 2) throw Error("a path needs at least two keys");
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Key& key = keys[i];
    if (!std::isfinite(key.time) || !key.position.allFinite() ||
        !key.velocity.value_or(Vec3::Zero()).allFinite()) {
      throw Error("key ", i + 1, " is not finite");
    }
    if (i > 0 && key.time <= keys[i - 1].time) {
      throw Error("key ", i + 1, " at ", key.time, " s must be later than the key before it (",
                  keys[i - 1].time, " s)");
    }
  }
}

}  // namespace

Curve::Curve(const Keys& keys) {
  check_keys(keys);
  cap_vector_width();
  const std::vector<Vec3> slopes = key_slopes(keys);

  // The last key has a piece of no length, so that the curve meets every key exactly.
  pieces_.resize(keys.size() << kernel::kPieceShift);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    times_.push_back(keys[i].time);
    double* row = &pieces_[i << kernel::kPieceShift];
    row[0] = keys[i].time;
    Eigen::Map<Eigen::Matrix<double, 3, 4, Eigen::RowMajor>> terms(row + 1);
    terms.col(0) = keys[i].position;
    terms.col(1) = slopes[i];
    if (i + 1 == keys.size()) break;
    const double width = keys[i + 1].time - keys[i].time;
    const Vec3 secant = (keys[i + 1].position - keys[i].position) / width;
    const Vec3 excess = slopes[i] + slopes[i + 1] - 2 * secant;
    terms.col(2) = (secant - slopes[i] - excess) / width;
    terms.col(3) = excess / (width * width);
  }

  // A bucket's entry is the last key in an earlier bucket, by the arithmetic that queries use.
  buckets_.resize(keys.size() * kBucketsPerKey + 2);
  buckets_per_second_ = static_cast<double>(buckets_.size() - 2) / (end() - start());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto bucket = static_cast<std::size_t>((times_[i] - start()) * buckets_per_second_);
    buckets_[bucket + 1] = static_cast<std::int64_t>(i);
  }
  for (std::size_t i = 1; i < buckets_.size(); ++i) {
    buckets_[i] = std::max(buckets_[i], buckets_[i - 1]);
  }
}

void Curve::sample(std::span<const double> times, const Kernel& run) const {
  std::atomic<bool> inside = true;
  if (times.size() <= kSamplesPerTask) {
    inside = run(table(), {times.data(), 0, times.size()});
  } else {
    allow_interrupt();
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, times.size(), kSamplesPerTask),
                      [&](const auto& part) {
                        if (!run(table(), {times.data(), part.begin(), part.end()})) inside = false;
                      });
  }
  if (inside) return;
  for (const double time : times) {
    if (time >= start() && time <= end()) continue;
    throw Error("time ", time, " s is outside the path, which runs from ", start(), " to ", end(),
                " s");
  }
}

void Curve::positions(std::span<const double> times, double* out) const {
  sample(times,
         [out](const auto& table, auto part) { return kernel::positions(table, part, out); });
}

Vec3 Curve::position(double time) const {
  Vec3 result;
  positions({&time, 1}, result.data());
  return result;
}

Vec3 Curve::velocity(double time) const {
  Vec3 result;
  sample({&time, 1}, [&](const auto& table, auto part) {
    return kernel::velocities(table, part, result.data());
  });
  return result;
}

}  // namespace wingline
