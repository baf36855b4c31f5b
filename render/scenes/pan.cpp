#include "render/passes/air.hpp"
#include "render/passes/bodies.hpp"
#include "render/passes/trail.hpp"
#include "render/passes/weather_streaks.hpp"
#include "render/scenes/scene.hpp"

namespace wingline {
namespace {

class PanScene final : public Scene {
 public:
  PanScene(const Stage& stage, const Quality& quality, Size size)
      : stage_(stage),
        deck_(stage, quality),
        land_(stage.site(), quality),
        air_(stage, deck_, land_, size.scaled(quality.air_scale)),
        bodies_(stage, quality, size),
        ground_program_(
            "ground.frag",
            stage.site().country ? kRange | kGround : kRange | kGround | kCrust | kPaved | kFlood,
            stage.site(),
            stage.site().country ? "#define GROUND_LIGHT country_light"
                                 : "#define GROUND_LIGHT ground_light") {}

  void draw(const Moment& now, const View& view, const gl::Surface& picture) override {
    deck_.update(now);
    air_.draw(now, view);
    const gl::Texture& probes = air_.probe(now, view, bodies_.pose(now));
    const std::vector<Streak> channel = lightning_channel(stage_, now);

    if (now.sky.flood > 0) {
      streaks_.draw(mirrored(channel), view, air_.beyond(), StreakPass::Kind::kReflected);
      bodies_.draw_reflections(now, view, probes, air_.beyond());
    }
    const gl::Texture& shadows = bodies_.draw_shadows(now, view);
    picture.target.use();
    ground_program_.fill(now, view, view.size, [&](gl::Program& program) {
      land_.describe(use_scene(program, now, view));
      program.set("veil", air_.veil()).set("beyond", air_.beyond().texture).set("shadows", shadows);
    });

    streaks_.draw(channel, view, picture, StreakPass::Kind::kGlowing);
    streaks_.draw(vapour_trails(stage_, now), view, picture, StreakPass::Kind::kMisty);
    streaks_.draw(climb_trails(stage_, now, view), view, picture, StreakPass::Kind::kMisty);
    bodies_.draw(now, view, probes, picture);
    streaks_.draw(raindrops(now), view, picture, StreakPass::Kind::kMisty);
  }

 private:
  const Stage& stage_;
  DeckVolumes deck_;
  Land land_;
  AirPass air_;
  BodyPass bodies_;
  StreakPass streaks_;
  RegionProgram ground_program_;
};

}  // namespace

std::unique_ptr<Scene> pan_scene(const Stage& stage, const Quality& quality, Size size) {
  return std::make_unique<PanScene>(stage, quality, size);
}

}  // namespace wingline
