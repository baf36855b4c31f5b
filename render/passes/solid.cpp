#include "render/passes/solid.hpp"

namespace wingline {
namespace {
constexpr int kSamples = 4;  // as in smooth.frag
}  // namespace

SolidPass::SolidPass(Size size)
    : set_(gl::blank_texture(GL_RGBA16F, size)),
      tones_(gl::blank_texture(GL_R32F, size)),
      set_target_({set_, tones_}, gl::blank_texture(GL_DEPTH_COMPONENT32F, size)),
      creatures_(gl::multisample_texture(GL_RGBA16F, size, kSamples)),
      creature_target_({creatures_},
                       gl::multisample_texture(GL_DEPTH_COMPONENT32F, size, kSamples)) {}

void SolidPass::begin_set() const {
  set_target_.use();
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
}

void SolidPass::begin_creatures() const {
  creature_target_.use();
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void SolidPass::resolve(const View& view, std::span<const Eigen::AlignedBox3d> boxes,
                        const gl::Surface& onto) {
  glDisable(GL_DEPTH_TEST);
  glDepthFunc(GL_LESS);
  onto.target.use();
  set_program_.use().set("set", set_).set("tones", tones_).fill();

  const Eigen::Affine3d screen_from_world =
      Eigen::Affine3d(view.screen_from_world) * Eigen::Translation3d(-view.eye);
  gl::Rows rows;
  for (const Eigen::AlignedBox3d& box : boxes) {
    const Eigen::AlignedBox2i pixels = pixels_of(box, screen_from_world, view.size);
    if (!pixels.isEmpty())
      rows.add(Vec3(pixels.min().x(), pixels.min().y(), pixels.max().x()), pixels.max().y());
  }
  if (rows.empty()) return;
  creature_program_.use().set("set", set_).set("tones", tones_).set("creatures", creatures_);
  patches_.draw(rows);
}

}  // namespace wingline
