#pragma once

#include <memory>

#include "sim/core/log_state.hpp"
#include "sim/log/log.hpp"

namespace wingline {

/// A fix on the map, and how the map lies there.
struct Charted {
  double time = 0;
  Vec3 position = Vec3::Zero();
  double convergence = 0;  // rad: the true bearing of the map's north
  double scale = 1;        // map metres to a true metre
};

/// Lambert's conformal conic on WGS 84, about the middle of a log. Altitude is y everywhere, so
/// nothing tilts. A log that is not geodetic is its own map.
class Map {
 public:
  /// The log must have a fix.
  explicit Map(const Log& log);

  [[nodiscard]] bool geodetic() const { return cone_ != nullptr; }
  [[nodiscard]] Charted chart(const Fix& fix) const;

  /// Only of a geodetic map.
  [[nodiscard]] Whereabouts locate(const Vec3& position) const;

  /// The `convergence` of `locate`, at far less cost.
  [[nodiscard]] double convergence(const Vec3& position) const;

  /// The standard deviations, in m, that the log's rounding alone gives: level, and in height.
  [[nodiscard]] std::array<double, 2> rounding(const Logbook& body) const;

 private:
  struct Cone;
  std::shared_ptr<const Cone> cone_;
};

}  // namespace wingline
