#pragma once

#include "render/passes/deck.hpp"
#include "render/passes/land.hpp"
#include "render/passes/regions.hpp"

namespace wingline {

/// Everything soft, at reduced size: cloud, haze, rain shafts, the rainbow and the sky itself.
/// Nothing with a hard edge is in it, so enlarging it leaves no halo round a wing.
class AirPass {
 public:
  AirPass(const Stage& stage, const DeckVolumes& deck, const Land& land, Size size);

  void draw(const Moment& now, const View& view);

  /// What lies between the eye and each of `points`, and the light there; one column a point.
  /// Rows: the veil, as below; the ambient light, and the share of sunlight that arrives.
  const gl::Texture& probe(const Moment& now, const View& view, const std::vector<Vec3>& points);

  /// The light that the air adds along a ray, and in alpha the share that it lets through.
  [[nodiscard]] const gl::Texture& veil() const { return veil_; }

  /// Above the horizon, the sky behind the veil. Below it, what still water would mirror, and in
  /// alpha the share of sunlight that reaches the ground.
  [[nodiscard]] const gl::Surface& beyond() const { return beyond_; }

 private:
  void describe(gl::Program& program, const Moment& now, const View& view) const;

  const Stage& stage_;
  const DeckVolumes& deck_;
  const Land& land_;
  gl::Texture rainbow_;
  gl::Texture veil_;
  gl::Surface beyond_;
  gl::Target both_;
  gl::Surface probes_;
  RegionProgram air_program_;
  gl::Program probe_program_{"probe.frag"};
};

}  // namespace wingline
