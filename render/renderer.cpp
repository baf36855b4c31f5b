#include "render/renderer.hpp"

#include <cmath>

#include "render/gl/context.hpp"
#include "render/passes/air.hpp"
#include "render/passes/bodies.hpp"
#include "render/passes/lens.hpp"
#include "render/passes/weather_streaks.hpp"
#include "sim/core/error.hpp"

namespace wingline {
namespace {

Size scaled(Size size, double scale) {
  return {static_cast<int>(std::ceil(size.width * scale)),
          static_cast<int>(std::ceil(size.height * scale))};
}

}  // namespace

class Renderer::Passes {
 public:
  Passes(const Stage& stage, const Quality& quality, Size size)
      : stage_(stage),
        size_(size),
        deck_(stage, quality),
        land_(stage.site(), quality),
        air_(stage, deck_, land_, scaled(size, quality.air_scale)),
        bodies_(stage, quality, size),
        lens_(size),
        picture_(GL_RGBA16F, size),
        print_(GL_RGBA8, size),
        ground_program_("ground.frag", kRange | kGround | kCrust | kPaved | kFlood, stage.site()) {}

  [[nodiscard]] const gl::Context& context() const { return context_; }

  void draw(const Moment& now, std::uint8_t* pixels) {
    const View view(now.camera, size_);
    deck_.update(now);
    air_.draw(now, view);
    const gl::Texture& probes = air_.probe(now, view, bodies_.pose(now));
    const std::vector<Streak> channel = lightning_channel(stage_, now);

    if (now.sky.flood > 0) {
      streaks_.draw(mirrored(channel), view, air_.beyond(), StreakPass::Kind::kReflected);
      bodies_.draw_reflections(now, view, probes, air_.beyond());
    }
    const gl::Texture& shadows = bodies_.draw_shadows(now, view);
    draw_ground(now, view, shadows);

    streaks_.draw(channel, view, picture_, StreakPass::Kind::kGlowing);
    streaks_.draw(vapour_trails(stage_, now), view, picture_, StreakPass::Kind::kMisty);
    bodies_.draw(now, view, probes, picture_);
    streaks_.draw(raindrops(now), view, picture_, StreakPass::Kind::kMisty);

    photograph(now, lens_.draw(now, view, picture_.texture));
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  }

 private:
  void draw_ground(const Moment& now, const View& view, const gl::Texture& shadows) {
    picture_.target.use();
    ground_program_.fill(now, view, size_, [&](gl::Program& program) {
      land_.describe(use_scene(program, now, view));
      program.set("veil", air_.veil()).set("beyond", air_.beyond().texture).set("shadows", shadows);
    });
  }

  void photograph(const Moment& now, const gl::Texture& glare) {
    print_.target.use();
    photograph_program_.use()
        .set("picture", picture_.texture)
        .set("glare", glare)
        .set("stop_down", now.stop_down)
        .set("frame", static_cast<int>(now.frame));
    for_each_field<Grade>(
        [&](const auto& field) { photograph_program_.set(field.name, now.grade.*field.member); });
    photograph_program_.fill();
  }

  gl::Context context_;
  const Stage& stage_;
  Size size_;
  DeckVolumes deck_;
  Land land_;
  AirPass air_;
  BodyPass bodies_;
  StreakPass streaks_;
  LensPass lens_;
  gl::Surface picture_;  // linear and unclipped
  gl::Surface print_;
  RegionProgram ground_program_;
  gl::Program photograph_program_{"photograph.frag"};
};

const Quality& quality_named(std::string_view name) {
  for (const Quality& quality : kQualities) {
    if (quality.name == name) return quality;
  }
  throw Error("the quality is '", name, "'; it must be draft, standard or high");
}

Renderer::Renderer(const Stage& stage, const Quality& quality, Size size) : stage_(stage) {
  if (std::min(size.width, size.height) < kSmallestSide ||
      std::max(size.width, size.height) > kLargestSide) {
    throw Error("the picture is ", size.width, "x", size.height, "; each side must be from ",
                kSmallestSide, " to ", kLargestSide, " pixels");
  }
  passes_ = std::make_unique<Passes>(stage, quality, size);
  passes_->context().release();
}

Renderer::~Renderer() = default;

const std::string& Renderer::driver() const { return passes_->context().driver(); }

void Renderer::draw(std::size_t frame, std::uint8_t* pixels) {
  const Moment now = stage_.moment(frame);
  passes_->context().acquire();
  passes_->draw(now, pixels);
  const GLenum failure = glGetError();
  passes_->context().release();
  if (failure != GL_NO_ERROR) throw Error("cannot render: OpenGL reported error ", failure);
}

}  // namespace wingline
