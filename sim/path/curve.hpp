#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sim/path/kernel.hpp"
#include "sim/path/keys.hpp"

namespace wingline {

/// A cubic Hermite curve through timed keys, with the slopes of `key_slopes`.
/// Every query throws Error at a time outside [start(), end()].
class Curve {
 public:
  /// Throws Error unless there are two or more finite keys in rising order of time.
  explicit Curve(const Keys& keys);

  [[nodiscard]] double start() const { return times_.front(); }
  [[nodiscard]] double end() const { return times_.back(); }
  [[nodiscard]] std::span<const double> times() const { return times_; }

  /// The time on the curve that is nearest to `time`.
  [[nodiscard]] double nearest(double time) const { return std::clamp(time, start(), end()); }

  [[nodiscard]] Vec3 position(double time) const;
  [[nodiscard]] Vec3 velocity(double time) const;

  /// Fills `out`, which is [time, 3]. Times may come in any order.
  void positions(std::span<const double> times, double* out) const;

  [[nodiscard]] kernel::CurveTable table() const {
    return {start(), end(), pieces_.data(), times_.data(), buckets_.data(), buckets_per_second_};
  }

  using Kernel = std::function<bool(const kernel::CurveTable&, kernel::Samples)>;

  /// Runs a kernel over `times`, on several threads if they are many.
  void sample(std::span<const double> times, const Kernel& run) const;

 private:
  std::vector<double> times_;
  std::vector<double> pieces_;
  std::vector<std::int64_t> buckets_;
  double buckets_per_second_ = 0;
};

}  // namespace wingline
