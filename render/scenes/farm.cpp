#include <cmath>

#include "render/mesh/locust.hpp"
#include "render/passes/fields.hpp"
#include "render/passes/focus.hpp"
#include "render/passes/smoke.hpp"
#include "render/passes/solid.hpp"
#include "render/scenes/scene.hpp"

namespace wingline {
namespace {

gl::Triangles upload(const Mesh& mesh) {
  gl::Rows rows;
  for (const Vertex& vertex : mesh.vertices) {
    rows.add(vertex.position, vertex.flex);
    rows.add(vertex.normal, vertex.hinge.x());
    rows.add(vertex.colour, vertex.hinge.y());
  }
  return {rows, 3, mesh.triangles};
}

class FarmScene final : public Scene {
 public:
  FarmScene(const Stage& stage, const Quality& quality, Size size)
      : size_(quality.supersampled(size)),
        fields_(stage, quality),
        smoke_(stage, size),
        solid_(size_),
        focus_(size_) {}

  void draw(const Moment& now, const View& final_view, const gl::Surface& picture) override {
    const View view(now.camera, size_);
    smoke_.update(now);
    fields_.update(now, view);
    const auto describe = [&](gl::Program& program) {
      fields_.describe(use_scene(program, now, view));
      smoke_.describe(program);
    };

    solid_.begin_set();
    fields_.draw(view, describe);
    glFlush();  // so that the set is drawn while the specks are summed
    const std::vector<NearInsect> near = smoke_.gather(now, final_view);
    solid_.begin_creatures();
    describe(locust_program_);
    locust_program_.set("set", solid_.set());
    std::vector<Eigen::AlignedBox3d> boxes;
    for (const NearInsect& insect : near) {
      draw_locust(insect);
      const Vec3 reach = Vec3::Constant(0.52 * kLocustSpan);
      boxes.emplace_back(insect.position - reach, insect.position + reach);
    }
    const bool finished = now.camera.aperture == 0 && size_.width == final_view.size.width;
    const gl::Surface& onto = finished ? picture : focus_.sharp();
    solid_.resolve(view, boxes, onto);
    smoke_.draw(now, view, solid_.set(), onto);
    if (!finished) focus_.draw(now.camera, view, picture);
  }

 private:
  /// A wing is drawn where it is in two of a pixel's four samples, and a little before and after in
  /// the others, which makes it both translucent and blurred.
  void draw_locust(const NearInsect& insect) {
    const auto [lie, flying] = locust_posture(insect.velocity, insect.id);
    locust_program_.set("world_from_body", Eigen::Matrix3d(lie.toRotationMatrix()))
        .set("origin", insect.position)
        .set("sunlit", insect.sunlit)
        .set("flying", flying)
        .set("wing", 0.0)
        .set("samples", 15);
    body_.draw();
    locust_program_.set("wing", 1.0);
    for (const auto& [lag, samples] : {std::pair{0.0, 9}, {-0.3, 2}, {0.3, 4}}) {
      locust_program_.set("phase_now", wrap_angle(insect.phase + lag)).set("samples", samples);
      wings_.draw();
    }
  }

  Size size_;
  Fields fields_;
  SmokePass smoke_;
  SolidPass solid_;
  FocusPass focus_;
  gl::Triangles body_ = upload(locust_body());
  gl::Triangles wings_ = upload(locust_wings());
  gl::Program locust_program_{"locust.frag", "locust.vert"};
};

}  // namespace

std::unique_ptr<Scene> farm_scene(const Stage& stage, const Quality& quality, Size size) {
  return std::make_unique<FarmScene>(stage, quality, size);
}

}  // namespace wingline
