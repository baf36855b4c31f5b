#include "render/passes/focus.hpp"

namespace wingline {
namespace {
constexpr int kSamples = 4;  // as in focus.glsl
}  // namespace

FocusPass::FocusPass(Size size)
    : samples_(gl::multisample_texture(GL_RGBA16F, size, kSamples)),
      target_({samples_}, gl::multisample_texture(GL_DEPTH_COMPONENT32F, size, kSamples)),
      shrunk_(GL_RGBA32F, size.scaled(0.5)),
      blurred_(GL_RGBA16F, size.scaled(0.5)) {}

void FocusPass::begin() const {
  target_.use();
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
}

void FocusPass::describe(gl::Program& program, const CameraState& camera, const View& view) const {
  program.set("samples", samples_)
      .set("per_focus", 1 / camera.focus)
      .set("defocus", camera.aperture / (2 * view.pixel_angle))
      .set("widest_blur", view.size.height / 60.0);
}

void FocusPass::resolve(const CameraState& camera, const View& view, const gl::Surface& picture) {
  glDisable(GL_DEPTH_TEST);
  glDepthFunc(GL_LESS);
  const auto use = [&](gl::Program& program, const gl::Surface& onto) -> gl::Program& {
    onto.target.use();
    describe(program.use(), camera, view);
    return program;
  };
  if (camera.aperture > 0) {
    use(shrink_program_, shrunk_).fill();
    use(blur_program_, blurred_).set("shrunk", shrunk_.texture).fill();
  }
  use(resolve_program_, picture).set("blurred", blurred_.texture).fill();
}

}  // namespace wingline
