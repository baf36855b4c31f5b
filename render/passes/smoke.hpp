#pragma once

#include "render/view.hpp"

namespace wingline {

/// An insect that is near enough to be drawn as a model.
struct NearInsect {
  Vec3 position;
  Vec3 velocity;  // through the air
  double phase;
  double sunlit;  // 0 to 1
  std::size_t id;
};

/// The insects that are only specks, and the shadow of them all. Specks are summed on the CPU,
/// which is several times faster than a software rasteriser's points.
///
/// A swarm at its true size is only a faint haze, so an insect is drawn larger the further off it
/// is.
class SmokePass {
 public:
  SmokePass(const Stage& stage, Size size);

  /// Reads the frame's insects, and casts their shadow.
  void update(const Moment& now);

  /// Sums the specks, and returns the insects that it leaves to be drawn as models.
  std::vector<NearInsect> gather(const Moment& now, const View& view);

  /// Gives the program in use the swarm's shadow, for farm.glsl.
  void describe(gl::Program& program) const;

  /// Lays the specks over a picture whose alpha is distance. `depths` is the set's.
  void draw(const Moment& now, const View& view, const gl::Texture& depths,
            const gl::Surface& onto);

 private:
  using Places = std::vector<Eigen::Vector3f>;

  void splat(const Eigen::Vector2f& pixel, float area, float light, float per_depth);

  const Stage& stage_;
  std::size_t frame_ = 0;
  Places places_;
  std::vector<float> sunlit_;  // the share of the sun that reaches each insect
  Image specks_;  // optical depth, and that times the sunlight returned, and times 1 / distance
  Image shadow_;  // optical depth, as the sun sees it
  gl::Texture speck_texture_;
  gl::Texture shadow_texture_;
  Eigen::Matrix4d shadow_from_world_ = Eigen::Matrix4d::Identity();
  gl::Program program_{"smoke.frag"};
};

}  // namespace wingline
