#pragma once

#include <memory>
#include <string>

#include "sim/air/air.hpp"
#include "sim/core/glider_state.hpp"
#include "sim/film/weather.hpp"
#include "sim/glider/airframe.hpp"
#include "sim/path/path.hpp"

namespace wingline {

/// A sailplane on a path. Everything about it is derived from the path, as a pure function of time.
class Glider {
 public:
  /// `attitude.resting_bank` is set here, so that a parked ship rests on its port wingtip.
  Glider(std::string name, Airframe airframe, const Keys& keys, AttitudeSettings attitude,
         std::shared_ptr<const Air> air, std::shared_ptr<const Weather> weather);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Airframe& airframe() const { return airframe_; }
  [[nodiscard]] const Path& path() const { return path_; }

  /// Outside its keys a ship holds its nearest pose, marked not `valid`.
  [[nodiscard]] std::vector<GliderState> states(std::span<const double> times) const;

 private:
  std::string name_;
  Airframe airframe_;
  Path path_;
  std::shared_ptr<const Air> air_;
  std::shared_ptr<const Weather> weather_;
};

}  // namespace wingline
