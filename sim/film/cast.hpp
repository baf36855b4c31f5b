#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/glider/glider.hpp"
#include "sim/swallow/swallow.hpp"
#include "sim/swarm/swarm.hpp"

namespace wingline {

/// What is kept of an aircraft's `keys` as they were written.
struct KeyList {
  std::vector<double> times;  // s, at which each item is reached or, if it is a leg, ends
  double rounding = 0;        // m; the largest step of rounding that was taken out of them
};

/// The bodies of a film. They are all of one kind, so only one of the lists is filled.
struct Cast {
  std::vector<Glider> aircraft;
  std::vector<KeyList> key_lists;  // one for each aircraft, unless they are of a log
  std::vector<Swallow> birds;
  std::vector<Swarm> swarms;
  std::shared_ptr<const Map> map;  // of a log of latitudes and longitudes

  /// The track's group for that kind: "aircraft", "birds" or "swarm".
  [[nodiscard]] std::string kind() const;

  [[nodiscard]] std::vector<std::string_view> names() const;

  /// The name of each body's airframe or species.
  [[nodiscard]] std::vector<std::string> types() const;

  /// Throws Error if no body has that name.
  [[nodiscard]] std::size_t index_of(std::string_view name) const;

  /// At any time: a body holds its first and its last pose. It is in the axes of the world,
  /// which for a log are those of its map.
  [[nodiscard]] Pose pose(std::size_t body, double time) const;

  /// The orientation in which it is drawn: that of `pose`, or the one that its log measured.
  [[nodiscard]] Quat shown(std::size_t body, double time) const;

  /// The altitude at which to draw the ground under a body.
  [[nodiscard]] double ground(std::size_t body, double time) const;

  /// How wide a body is, m.
  [[nodiscard]] double breadth(std::size_t body) const;
};

}  // namespace wingline
