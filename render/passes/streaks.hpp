#pragma once

#include <vector>

#include "render/view.hpp"

namespace wingline {

/// A soft line in the world: part of a vapour trail or of a lightning channel, or one raindrop.
struct Streak {
  Vec3 from, to;
  double radius;   // m
  Rgb light;       // that it adds where it is wider than a pixel
  double opacity;  // likewise, of what is behind it
};

/// Draws streaks with a Gaussian section. One that is thinner than a pixel fades instead of
/// breaking up, and those that meet end to end join without a seam.
class StreakPass {
 public:
  enum class Kind {
    kMisty,      // hides what is behind it
    kGlowing,    // adds its light, and its opacity to alpha, the picture's bloom weight
    kReflected,  // adds its light alone
  };

  void draw(const std::vector<Streak>& streaks, const View& view, const gl::Surface& onto,
            Kind kind);

 private:
  gl::Quads quads_{3};
  gl::Program program_{"streak.frag", "streak.vert"};
};

}  // namespace wingline
