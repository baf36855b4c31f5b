#pragma once

#include "render/view.hpp"

namespace wingline {

/// A picture of solid things, with smooth edges. Whatever is drawn writes its distance along the
/// view in alpha.
///
/// It has two layers, because llvmpipe shades hidden surfaces too when it multisamples. The set is
/// drawn once a pixel and its edges are then smoothed; creatures, whose wings are thinner than a
/// pixel, are multisampled, and only the places where they are pay for that.
class SolidPass {
 public:
  explicit SolidPass(Size size);

  /// Directs drawing at the set, with the depth test on. Every pixel must then be drawn.
  void begin_set() const;

  /// Directs drawing at the creatures. Each must discard what lies behind `set()`.
  void begin_creatures() const;

  [[nodiscard]] const gl::Texture& set() const { return set_; }

  /// Turns the depth test off, and writes the picture. The creatures lie within `boxes`.
  void resolve(const View& view, std::span<const Eigen::AlignedBox3d> boxes,
               const gl::Surface& onto);

 private:
  gl::Texture set_;
  gl::Texture tones_;  // of the set, as the eye will rank them
  gl::Target set_target_;
  gl::Texture creatures_;
  gl::Target creature_target_;
  gl::Quads patches_{1};
  gl::Program set_program_{"smooth.frag", "fullscreen.vert", "#define CREATURES 0"};
  gl::Program creature_program_{"smooth.frag", "patch.vert", "#define CREATURES 1"};
};

}  // namespace wingline
