// What stands round a farm's field. It is scenery: nothing is checked against it.
#pragma once

#include "render/mesh/mesh.hpp"
#include "sim/core/swarm_state.hpp"

namespace wingline {

/// A house, barns and silos, just off the north edge.
Mesh farmyard_mesh(const Farm& farm);

/// A ball of leaves.
struct Crown {
  Vec3 centre;
  double radius;  // m
  double height;  // of its tree, m
  double hue;     // 0 to 1
};

/// Rows of trees along the field's edges, and copses out to the horizon.
std::vector<Crown> farm_trees(const Farm& farm);

}  // namespace wingline
