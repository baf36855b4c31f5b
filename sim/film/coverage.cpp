#include "sim/film/coverage.hpp"

namespace wingline {

std::vector<Shot> cover_flight(const Cast& cast, double seconds) {
  const Vec3 behind = Vec3(0.5, cast.swarms.empty() ? -0.08 : 0.15, -1.3) * cast.breadth(0) *
                      (cast.birds.empty() ? 1 : 3);
  Shot shot;
  shot.name = "Chase";
  shot.seconds = seconds;
  shot.camera.eye = {0, Axes::kHeading, {behind, behind}};
  shot.camera.aim.body = 0;
  shot.camera.framing = {0, 0.05};
  return {shot};
}

std::vector<Shot> cover_hall(const Hall& hall, double seconds) {
  Shot shot;
  shot.name = "The hall";
  shot.seconds = seconds;
  shot.camera.eye.offset = {Vec3(-1, 2.2, -0.3 * hall.size.z()),
                            Vec3(1, 2.2, -0.2 * hall.size.z())};
  shot.camera.aim.offset.fill({0, 0.5 * hall.window_top(), hall.window_z()});
  shot.camera.fov.fill(50 * kDegree);
  return {shot};
}

}  // namespace wingline
