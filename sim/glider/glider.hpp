#pragma once

#include <memory>
#include <string>

#include "sim/air/air.hpp"
#include "sim/core/glider_state.hpp"
#include "sim/film/weather.hpp"
#include "sim/glider/airframe.hpp"
#include "sim/log/recovery.hpp"
#include "sim/path/path.hpp"

namespace wingline {

/// A sailplane on a path. Everything about it is derived from the path, as a pure function of time.
class Glider {
 public:
  /// `attitude.resting_bank` is set here, so that a parked ship rests on its port wingtip.
  Glider(std::string name, Airframe airframe, const Keys& keys, AttitudeSettings attitude,
         std::shared_ptr<const Air> air, std::shared_ptr<const Weather> weather,
         std::shared_ptr<const Recovery> recovery = nullptr);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Airframe& airframe() const { return airframe_; }
  [[nodiscard]] const Path& path() const { return *path_; }
  [[nodiscard]] std::shared_ptr<const Path> shared_path() const { return path_; }

  /// Null unless it is from a log. Then `path()` has the attitude, and this has the place.
  [[nodiscard]] const Recovery* recovery() const { return recovery_.get(); }

  /// The time whose pose it has: another outside its keys, or in a gap of its log.
  [[nodiscard]] double held(double time) const;
  [[nodiscard]] bool is_known(double time) const { return std::abs(held(time) - time) < 1e-6; }

  /// As a Path's. They throw Error outside its keys, and hold the last pose through a gap.
  [[nodiscard]] Pose pose(double time) const;
  void poses(std::span<const double> times, const kernel::PoseArrays& out) const;
  void positions(std::span<const double> times, double* out) const;

  /// At any time. Where it holds a pose, that is marked not `valid`.
  [[nodiscard]] std::vector<GliderState> states(std::span<const double> times) const;

 private:
  std::string name_;
  Airframe airframe_;
  std::shared_ptr<const Path> path_;
  std::shared_ptr<const Air> air_;
  std::shared_ptr<const Weather> weather_;
  std::shared_ptr<const Recovery> recovery_;
};

}  // namespace wingline
