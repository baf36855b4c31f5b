#pragma once

#include "render/view.hpp"

namespace wingline {

/// A multisampled picture with depth, and the lens's depth of field. What is drawn into it writes
/// its distance along the view in alpha.
class FocusPass {
 public:
  explicit FocusPass(Size size);

  /// Directs drawing here, with the depth test on. Every pixel must then be drawn.
  void begin() const;

  /// Turns the depth test off, and writes the picture.
  void resolve(const CameraState& camera, const View& view, const gl::Surface& picture);

  /// Gives the program in use the uniforms of focus.glsl.
  void describe(gl::Program& program, const CameraState& camera, const View& view) const;

 private:
  gl::Texture samples_;
  gl::Target target_;
  gl::Surface shrunk_;
  gl::Surface blurred_;
  gl::Program shrink_program_{"focus_shrink.frag"};
  gl::Program blur_program_{"focus_blur.frag"};
  gl::Program resolve_program_{"focus_resolve.frag"};
};

}  // namespace wingline
