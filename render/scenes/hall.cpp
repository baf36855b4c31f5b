#include "render/mesh/hall.hpp"

#include "render/passes/birds.hpp"
#include "render/passes/daylight.hpp"
#include "render/passes/focus.hpp"
#include "render/scenes/scene.hpp"
#include "render/surfaces/terrain.hpp"

namespace wingline {
namespace {

constexpr int kMotes = 1400;

/// A piece of the hall, with the light that never changes worked into its vertices.
struct Piece {
  gl::Triangles triangles;
  Eigen::AlignedBox3d bounds;
  bool casts;
};

Piece upload(const HallPart& part, const Stage& stage) {
  const std::vector<Exposure> exposures = expose(part, stage.hall(), stage.solids());
  gl::Rows rows;
  for (std::size_t i = 0; i < part.mesh.vertices.size(); ++i) {
    const Vertex& vertex = part.mesh.vertices[i];
    rows.add(vertex.position, exposures[i].openness);
    rows.add(vertex.normal, exposures[i].window);
    rows.add(vertex.colour, vertex.gloss);
    rows.add({static_cast<double>(vertex.finish), exposures[i].window_seen, part.outdoors ? 1.0 : 0.0}, 0);
  }
  return {{rows, 4, part.mesh.triangles}, part.mesh.bounds(), part.casts};
}

class HallScene final : public Scene {
 public:
  HallScene(const Stage& stage, const Quality& quality, Size size)
      : mottling_(gl::upload(mottling(512), GL_RGBA8, gl::Tiling::kAllWithMipmaps)),
        daylight_(stage, quality, size, mottling_),
        birds_(stage),
        focus_(size),
        built_(stage.hall().built) {
    for (const HallPart& part : hall_parts(stage.hall(), stage.solids())) {
      pieces_.push_back(upload(part, stage));
    }
  }

  void draw(const Moment& now, const View& view, const gl::Surface& picture) override {
    daylight_.update(now, view, [&](const Eigen::Matrix4d& beam_from_world) {
      caster_program_.use().set("clip_from_world", beam_from_world);
      draw_pieces([&](const Piece& piece) { return piece.casts && is_seen(piece.bounds, beam_from_world); });
      birds_.draw_shadows(now, beam_from_world);
    });

    focus_.begin();
    birds_.draw(now, view, [&](gl::Program& program) { describe(program, now, view); });
    describe(stone_program_, now, view);
    draw_pieces([&](const Piece& piece) { return is_seen(piece.bounds, view.clip_from_world()); });
    describe(outside_program_, now, view);
    outside_program_.fill();
    focus_.resolve(now.camera, view, picture);
    if (built_) draw_motes(now, view, picture);
  }

 private:
  void describe(gl::Program& program, const Moment& now, const View& view) const {
    use_scene(program, now, view).set("mottling", mottling_).set("fill_light", now.light.fill);
    daylight_.describe(program);
  }

  template <class Wanted>
  void draw_pieces(const Wanted& wanted) const {
    glEnable(GL_CULL_FACE);
    for (const Piece& piece : pieces_) {
      if (wanted(piece)) piece.triangles.draw();
    }
    glDisable(GL_CULL_FACE);
  }

  void draw_motes(const Moment& now, const View& view, const gl::Surface& picture) {
    const gl::Blending adding(GL_ONE, GL_ONE, GL_ZERO, GL_ONE);
    picture.target.use();
    describe(mote_program_, now, view);
    focus_.describe(mote_program_, now.camera, view);
    mote_program_.fill_quads(kMotes);
  }

  gl::Texture mottling_;
  Daylight daylight_;
  BirdPass birds_;
  FocusPass focus_;
  bool built_;
  std::vector<Piece> pieces_;
  gl::Program caster_program_{"silhouette.frag", "caster.vert"};
  gl::Program stone_program_{"stone.frag", "stone.vert"};
  gl::Program outside_program_{"outside.frag", "backdrop.vert"};
  gl::Program mote_program_{"mote.frag", "mote.vert"};
};

}  // namespace

std::unique_ptr<Scene> hall_scene(const Stage& stage, const Quality& quality, Size size) {
  return std::make_unique<HallScene>(stage, quality, size);
}

}  // namespace wingline
