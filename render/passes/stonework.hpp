#pragma once

#include <functional>
#include <map>

#include "render/mesh/hall.hpp"
#include "render/view.hpp"

namespace wingline {

/// Draws the hall's fabric into whatever target is in use. The light that never changes is worked
/// into its vertices.
class Stonework {
 public:
  explicit Stonework(const Stage& stage);

  void draw_shadows(const View& view, const Eigen::Matrix4d& beam_from_world);

  /// `describe` must use the program and give it the scene's uniforms.
  void draw(const View& view, const Eigen::Matrix4d& beam_from_world,
            const std::function<void(gl::Program&)>& describe);

 private:
  using Model = std::map<Finish, gl::Triangles>;

  struct Piece {
    Model coarse, fine;
    Eigen::AlignedBox3d bounds;
    bool casts, outdoors;

    [[nodiscard]] const Model& model(const View& view) const;
  };

  [[nodiscard]] Model upload(const HallPart& part) const;

  const Stage& stage_;
  std::vector<Piece> pieces_;
  gl::Program caster_program_{"silhouette.frag", "caster.vert"};
  std::map<std::pair<Finish, bool>, gl::Program> programs_;  // and whether the sun may reach it
};

}  // namespace wingline
