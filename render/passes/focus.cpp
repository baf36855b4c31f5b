#include "render/passes/focus.hpp"

namespace wingline {

FocusPass::FocusPass(Size size)
    : sharp_(GL_RGBA16F, size),
      shrunk_(GL_RGBA32F, size.scaled(0.5)),
      blurred_(GL_RGBA16F, size.scaled(0.5)) {}

void FocusPass::describe(gl::Program& program, const CameraState& camera, const View& view) const {
  program.set("sharp", sharp_.texture)
      .set("per_focus", 1 / camera.focus)
      .set("defocus", camera.aperture / (2 * view.pixel_angle))
      .set("widest_blur", view.size.height / 50.0);
}

void FocusPass::draw(const CameraState& camera, const View& view, const gl::Surface& picture) {
  const auto use = [&](gl::Program& program, const gl::Surface& onto) -> gl::Program& {
    onto.target.use();
    describe(program.use(), camera, view);
    return program;
  };
  if (camera.aperture > 0) {
    use(shrink_program_, shrunk_).fill();
    use(blur_program_, blurred_).set("shrunk", shrunk_.texture).fill();
  }
  use(mix_program_, picture).set("blurred", blurred_.texture).fill();
}

}  // namespace wingline
