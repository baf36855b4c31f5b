#pragma once

#include "render/quality.hpp"
#include "render/view.hpp"

namespace wingline {

/// The textures and measures of the place, which the air and the ground passes share.
class Land {
 public:
  Land(const Site& site, const Quality& quality);

  /// Gives the program in use the uniforms of land.glsl.
  void describe(gl::Program& program) const;

 private:
  Site site_;
  gl::Texture crust_;
  gl::Texture mottling_;
  gl::Texture mountains_;
};

}  // namespace wingline
