#pragma once

#include "render/mesh/mesh.hpp"

namespace wingline {

inline constexpr double kLocustSpan = 0.135;  // m, as drawn

/// A locust's body and legs.
Mesh locust_body();

/// Its four wings, spread level. `flex` is 1 on a hind wing, and `hinge` holds a vertex's place
/// along and across its wing, each from 0 to 1.
Mesh locust_wings();

struct LocustPosture {
  Quat orientation;
  double flying;  // 0 with its wings laid back, 1 with them beating
};

/// From its velocity through the air. Each insect sits and leans in a way of its own.
LocustPosture locust_posture(const Vec3& velocity, std::size_t id);

}  // namespace wingline
