#pragma once

#include "render/view.hpp"

namespace wingline {

/// The lens's depth of field.
class FocusPass {
 public:
  explicit FocusPass(Size size);

  /// Draw here: light, with its distance along the view in alpha.
  [[nodiscard]] const gl::Surface& sharp() const { return sharp_; }

  /// `picture` may be smaller than the view by a factor of two.
  void draw(const CameraState& camera, const View& view, const gl::Surface& picture);

  /// Gives the program in use the uniforms of focus.glsl.
  void describe(gl::Program& program, const CameraState& camera, const View& view) const;

 private:
  gl::Surface sharp_;
  gl::Surface shrunk_;
  gl::Surface blurred_;
  gl::Program shrink_program_{"focus_shrink.frag"};
  gl::Program blur_program_{"focus_blur.frag"};
  gl::Program mix_program_{"focus_mix.frag"};
};

}  // namespace wingline
