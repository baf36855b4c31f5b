#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/core/bird_state.hpp"
#include "sim/core/figure.hpp"
#include "sim/core/hall.hpp"
#include "sim/path/curve.hpp"
#include "sim/swallow/kernel.hpp"

namespace wingline {

/// A place in a bird's day.
struct Node {
  enum Kind { kPerch, kPane, kAim };
  Kind kind = kAim;
  double time = 0;               // s
  Vec3 position = Vec3::Zero();  // m
  double facing = 0;             // rad, the heading on a perch
};

using Nodes = std::vector<Node>;

/// All of a bird but its day.
struct Individual {
  /// Draws the wingbeat, the swerve and the shuffle of the bird with this number.
  Individual(std::string name, std::shared_ptr<const Species> species, const Hall& hall,
             std::uint64_t seed, std::uint32_t number);

  std::string name;
  std::shared_ptr<const Species> species;
  std::uint32_t number;
  BirdTraits traits;
  kernel::Manner manner{};
};

/// A bird on a Catmull-Rom curve through its nodes, with its swerve on top. Everything else is read
/// back off that curve, so a pose has the same bits asked cold, in any order, alone or in an array.
/// Every query throws Error at a time outside the nodes.
class Swallow {
 public:
  /// Throws Error unless there are two or more nodes in rising order of time.
  Swallow(Individual individual, Nodes nodes);

  [[nodiscard]] const std::string& name() const { return individual_.name; }
  [[nodiscard]] const Species& species() const { return *individual_.species; }
  [[nodiscard]] const BirdTraits& traits() const { return individual_.traits; }
  [[nodiscard]] const Nodes& nodes() const { return nodes_; }

  /// The curve without the swerve.
  [[nodiscard]] const Curve& route() const { return route_; }

  [[nodiscard]] BirdState state(double time) const;
  [[nodiscard]] std::vector<BirdState> states(std::span<const double> times) const;

  /// The fast forms: they fill the caller's arrays and allocate nothing.
  void states(std::span<const double> times, const kernel::BirdArrays& out) const;
  void positions(std::span<const double> times, double* out) const;

 private:
  Individual individual_;
  Nodes nodes_;
  Curve route_;
  Curve habit_;
};

}  // namespace wingline
