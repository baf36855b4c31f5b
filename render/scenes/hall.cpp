#include "render/passes/birds.hpp"
#include "render/passes/daylight.hpp"
#include "render/passes/focus.hpp"
#include "render/passes/solid.hpp"
#include "render/passes/stonework.hpp"
#include "render/scenes/scene.hpp"
#include "render/surfaces/terrain.hpp"

namespace wingline {
namespace {

constexpr int kMotes = 2400;

class HallScene final : public Scene {
 public:
  HallScene(const Stage& stage, const Quality& quality, Size size)
      : size_(quality.supersampled(size)),
        mottling_(gl::upload(mottling(512), GL_RGBA8, gl::Tiling::kAllWithMipmaps)),
        daylight_(stage, quality, size, mottling_),
        stonework_(stage),
        birds_(stage),
        solid_(size_),
        focus_(size_),
        built_(stage.hall().built) {}

  void draw(const Moment& now, const View& final_view, const gl::Surface& picture) override {
    const View view(now.camera, size_);
    const auto describe = [&](gl::Program& program) {
      use_scene(program, now, view).set("mottling", mottling_).set("fill_light", now.light.fill);
      daylight_.describe(program);
    };
    daylight_.update(now, view, [&] {
      stonework_.draw_shadows(view, daylight_.beam_from_world());
      birds_.draw_shadows(now, daylight_.beam_from_world());
    });

    solid_.begin_set();
    stonework_.draw(view, daylight_.beam_from_world(), describe);
    describe(outside_program_);
    outside_program_.fill();
    solid_.begin_creatures();
    const auto boxes = birds_.draw(now, view, [&](gl::Program& program) {
      describe(program);
      program.set("set", solid_.set());
    });
    solid_.resolve(view, boxes, focus_.sharp());
    focus_.draw(now.camera, view, picture);

    if (!built_) return;
    const gl::Blending adding(GL_ONE, GL_ONE, GL_ZERO, GL_ONE);
    describe(mote_program_);
    focus_.describe(use_scene(mote_program_, now, final_view), now.camera, final_view);
    mote_program_.fill_quads(kMotes);
  }

 private:
  Size size_;
  gl::Texture mottling_;
  Daylight daylight_;
  Stonework stonework_;
  BirdPass birds_;
  SolidPass solid_;
  FocusPass focus_;
  bool built_;
  gl::Program outside_program_{"outside.frag", "backdrop.vert"};
  gl::Program mote_program_{"mote.frag", "mote.vert"};
};

}  // namespace

std::unique_ptr<Scene> hall_scene(const Stage& stage, const Quality& quality, Size size) {
  return std::make_unique<HallScene>(stage, quality, size);
}

}  // namespace wingline
