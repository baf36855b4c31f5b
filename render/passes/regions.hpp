#pragma once

#include <functional>
#include <map>
#include <string>

#include "render/view.hpp"

namespace wingline {

/// What a part of the picture may show. The values are those of features.glsl.
enum Feature : unsigned {
  kRange = 1,  // the mountains
  kGround = 2,
  kCrust = 4,  // ground near enough to show the salt's polygons
  kPaved = 8,
  kFlood = 16,
  kBow = 32,
  kRain = 64,
};

/// A full-screen shader, compiled apart for each set of features that it meets. A CPU rasteriser
/// runs both sides of every branch, so leaving code out is the only way to skip it.
class RegionProgram {
 public:
  /// `heeded` are the features that the shader tells apart.
  RegionProgram(std::string fragment, unsigned heeded, const Site& site, std::string defines = "");

  /// Fills a target of this size. `describe` must use the program and set its uniforms.
  void fill(const Moment& now, const View& view, Size size,
            const std::function<void(gl::Program&)>& describe);

 private:
  std::string fragment_;
  unsigned heeded_;
  Site site_;
  std::string defines_;
  std::map<unsigned, gl::Program> programs_;
};

}  // namespace wingline
