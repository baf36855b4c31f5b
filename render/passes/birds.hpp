#pragma once

#include <functional>

#include "render/view.hpp"

namespace wingline {

/// Draws the birds into whatever target is in use, each as finely as its size on screen asks.
class BirdPass {
 public:
  explicit BirdPass(const Stage& stage);

  /// `describe` must use the program and give it the scene's uniforms. Returns a box round each
  /// bird that was drawn.
  std::vector<Eigen::AlignedBox3d> draw(const Moment& now, const View& view,
                                        const std::function<void(gl::Program&)>& describe);

  void draw_shadows(const Moment& now, const Eigen::Matrix4d& clip_from_world);

 private:
  void draw_bird(gl::Program& program, const Moment& now, std::size_t bird,
                 const gl::Triangles& model) const;
  [[nodiscard]] Eigen::AlignedBox3d bounds_of(const Moment& now, std::size_t bird) const;

  const Stage& stage_;
  gl::Triangles fine_;
  gl::Triangles coarse_;
  gl::Program lit_program_{"bird.frag", "bird.vert", "#define LIT"};
  gl::Program flat_program_{"silhouette.frag", "bird.vert"};
};

}  // namespace wingline
