#include "render/passes/air.hpp"

#include "render/surfaces/rainbow.hpp"
#include "sim/core/error.hpp"

namespace wingline {

AirPass::AirPass(const Stage& stage, const DeckVolumes& deck, const Land& land, Size size)
    : stage_(stage),
      deck_(deck),
      land_(land),
      rainbow_(gl::upload(rainbow_profile(), GL_RGBA16F, gl::Tiling::kNone)),
      veil_(gl::blank_texture(GL_RGBA16F, size)),
      beyond_(GL_RGBA16F, size),
      both_({veil_, beyond_.texture}),
      probes_(GL_RGBA32F, {static_cast<int>(stage.outlines().size()) + 1, 2}),
      air_program_("air.frag", kGround | kFlood | kBow | kRain, stage.site(),
                   text("#define SHAFT_COUNT ", stage.shafts().size())) {}

void AirPass::describe(gl::Program& program, const Moment& now, const View& view) const {
  use_scene(program, now, view);
  deck_.describe(program);
  land_.describe(program);
}

void AirPass::draw(const Moment& now, const View& view) {
  both_.use();
  air_program_.fill(now, view, veil_.size, [&](gl::Program& program) {
    describe(program, now, view);
    for (std::size_t i = 0; i < stage_.shafts().size(); ++i) {
      const Vec3 centre = stage_.shafts()[i].position + now.sky.rain_drift;
      const double radius = stage_.shafts()[i].radius;
      program.set(text("shafts[", i, "]"),
                  Eigen::Vector4d(centre.x(), centre.z(), radius, 1 / radius));
    }
    program.set("rain_foot", now.sky.rain_foot)
        .set("rainbow", now.sky.rainbow)
        .set("rainbow_profile", rainbow_);
  });
}

const gl::Texture& AirPass::probe(const Moment& now, const View& view,
                                  const std::vector<Vec3>& points) {
  probes_.target.use();
  describe(probe_program_, now, view);
  for (std::size_t i = 0; i < points.size(); ++i) {
    glViewport(static_cast<int>(i), 0, 1, 2);
    probe_program_.set("point", points[i]).fill();
  }
  return probes_.texture;
}

}  // namespace wingline
