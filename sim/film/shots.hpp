#pragma once

#include <string>
#include <vector>

#include "sim/film/camera.hpp"

namespace wingline {

/// Times this close are one instant, so that a cut or a strike falls on the frame that it names.
inline constexpr double kSameInstant = 1e-9;  // s

struct Shot : ShotTiming {
  int number = 1;  // from 1
  std::string name;
  std::string brief;
  CameraRig camera;
};

/// The shots' lengths are the only timing authority of a film.
class ShotTable {
 public:
  /// Numbers the shots, of which there must be at least one, and sets their starts.
  explicit ShotTable(std::vector<Shot> shots, double start = 0);

  [[nodiscard]] const std::vector<Shot>& all() const { return shots_; }
  [[nodiscard]] double start() const { return shots_.front().start; }
  [[nodiscard]] double duration() const { return end() - start(); }
  [[nodiscard]] double end() const { return shots_.back().start + shots_.back().seconds; }

  /// The shot on screen; the last one at the very end. Throws Error outside the film.
  [[nodiscard]] const Shot& at(double time) const;

 private:
  std::vector<Shot> shots_;
};

}  // namespace wingline
