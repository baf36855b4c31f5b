#pragma once

#include "render/mesh/mesh.hpp"

namespace wingline {

/// A barrel-roofed shed of this size about the middle of its floor, with its doors to the south.
Mesh hangar_mesh(const Vec3& size);

}  // namespace wingline
