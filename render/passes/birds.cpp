#include "render/passes/birds.hpp"

#include <cmath>

#include "render/mesh/swallow.hpp"

namespace wingline {
namespace {

constexpr double kFineFrom = 90;  // pixels of span

gl::Triangles upload(Detail detail) {
  const Mesh spread = swallow_mesh(Posture::kSpread, detail);
  const Mesh folded = swallow_mesh(Posture::kFolded, detail);
  gl::Rows rows;
  for (std::size_t i = 0; i < spread.vertices.size(); ++i) {
    const Vertex& vertex = spread.vertices[i];
    rows.add(vertex.position, vertex.flex);
    rows.add(vertex.normal, static_cast<double>(vertex.part));
    rows.add(vertex.colour, vertex.gloss);
    rows.add(folded.vertices[i].position, vertex.accent);
    rows.add(folded.vertices[i].normal, 0);
  }
  return {rows, 5, spread.triangles};
}

/// A standing bird looks about in quick turns of its head, a second or so apart.
double glance(double time, std::size_t bird) {
  const double beats = time * 0.8 + static_cast<double>(bird) * 0.37;
  const auto look = [&](double beat) {
    return 0.85 * std::sin(beat * beat * 1.7 + static_cast<double>(bird));
  };
  const double beat = std::floor(beats);
  return mix(look(beat - 1), look(beat), ramp(beats - beat, 0, 0.13));
}

}  // namespace

BirdPass::BirdPass(const Stage& stage)
    : stage_(stage), fine_(upload(Detail::kFine)), coarse_(upload(Detail::kCoarse)) {}

Eigen::AlignedBox3d BirdPass::bounds_of(const Moment& now, std::size_t bird) const {
  const Vec3 reach = Vec3::Constant(0.55 * stage_.traits()[bird].span);
  return {now.birds[bird].position - reach, now.birds[bird].position + reach};
}

void BirdPass::draw_bird(gl::Program& program, const Moment& now, std::size_t bird,
                         const gl::Triangles& model) const {
  const BirdState& state = now.birds[bird];
  const WingJoints joints = wing_joints(state);
  const double scale = stage_.traits()[bird].span / kSwallowSpan;
  program
      .set("world_from_body",
           Eigen::Matrix3d(scale * state.orientation.normalized().toRotationMatrix()))
      .set("origin", state.position)
      .set("joints", Eigen::Vector4d(joints.shoulder, joints.wrist, joints.twist, joints.folded))
      .set("standing", joints.standing)
      .set("glance", glance(now.time, bird) * joints.standing);
  model.draw();
}

std::vector<Eigen::AlignedBox3d> BirdPass::draw(const Moment& now, const View& view,
                                                const std::function<void(gl::Program&)>& describe) {
  std::vector<Eigen::AlignedBox3d> boxes;
  describe(lit_program_);
  const Eigen::Matrix4d clip_from_world = view.clip_from_world();
  for (std::size_t bird = 0; bird < now.birds.size(); ++bird) {
    if (!is_seen(bounds_of(now, bird), clip_from_world)) continue;
    const double range = (now.birds[bird].position - view.eye).norm();
    const bool near = stage_.traits()[bird].span > kFineFrom * view.pixel_angle * range;
    draw_bird(lit_program_, now, bird, near ? fine_ : coarse_);
    boxes.push_back(bounds_of(now, bird));
  }
  return boxes;
}

void BirdPass::draw_shadows(const Moment& now, const Eigen::Matrix4d& clip_from_world) {
  flat_program_.use().set("clip_from_world", clip_from_world);
  for (std::size_t bird = 0; bird < now.birds.size(); ++bird) {
    if (is_seen(bounds_of(now, bird), clip_from_world))
      draw_bird(flat_program_, now, bird, coarse_);
  }
}

}  // namespace wingline
