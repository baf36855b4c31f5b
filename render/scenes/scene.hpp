#pragma once

#include <memory>

#include "render/quality.hpp"
#include "render/view.hpp"

namespace wingline {

/// A place and what flies in it: everything in front of the lens.
class Scene {
 public:
  virtual ~Scene() = default;

  /// Fills `picture` with linear, unclipped light. Its alpha is how much of that may bloom.
  virtual void draw(const Moment& now, const View& view, const gl::Surface& picture) = 0;
};

/// Aircraft, over the salt pan and under its weather.
std::unique_ptr<Scene> pan_scene(const Stage& stage, const Quality& quality, Size size);

/// Birds, in their hall or over the meadow round it.
std::unique_ptr<Scene> hall_scene(const Stage& stage, const Quality& quality, Size size);

/// Swarms, over their farm.
std::unique_ptr<Scene> farm_scene(const Stage& stage, const Quality& quality, Size size);

}  // namespace wingline
