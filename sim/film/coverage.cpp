#include "sim/film/coverage.hpp"

#include <cmath>

namespace wingline {
namespace {

constexpr double kShotSeconds = 6;  // whole, so that cuts fall on frames at any whole rate
constexpr double kMostShots = 10000;

/// The set-ups, in turn. Offsets are in spans; `side` is 1 or -1, and changes at each round.
Shot set_up(std::size_t turn, std::size_t body, double span, double side) {
  const auto offsets = [&](const Vec3& from, const Vec3& to) {
    const Vec3 scale = Vec3(side, 1, 1) * span;
    return std::array<Vec3, 2>{from.cwiseProduct(scale), to.cwiseProduct(scale)};
  };
  Shot shot;
  CameraRig& rig = shot.camera;
  rig.aim.body = body;
  rig.aim.offset = offsets({0, 0.05, 0}, {0, 0.05, 0});
  rig.trail = 60;
  constexpr double kLeastToRide = 2;  // m of span; on less, the wing is too near to be drawn
  switch (turn % 4 == 1 && span < kLeastToRide ? 3 : turn % 4) {
    case 0:
      shot.name = "Chase";
      rig.eye = {body, Axes::kHeading, offsets({0.45, 0.17, -1.35}, {0.25, 0.22, -1.15}), 1};
      rig.framing = {0, -0.08};
      break;
    case 1:
      shot.name = "Wing";
      rig.eye = {body, Axes::kBody, offsets({0.56, 0.16, -0.13}, {0.54, 0.15, -0.06})};
      rig.aim = {body, Axes::kBody, offsets({0, 0.06, 0}, {0, 0.06, 0.03})};
      rig.fov.fill(52 * kDegree);
      break;
    case 2:
      shot.name = "Orbit";
      rig.eye = {body, Axes::kHeading, offsets({1.4, 0.4, 0.5}, {1.4, 0.2, 0.5}), 3,
                 -side * 60 * kDegree};
      rig.fov.fill(36 * kDegree);
      break;
    default:
      shot.name = "Overview";
      rig.eye = {body, Axes::kWorld, offsets({-16, 1.5, 18}, {-14, 2, 19}), 44};
      rig.aim.steady = 16;
      rig.framing = {0, 0.35};
      rig.fov.fill(46 * kDegree);
      rig.trail = 240;
  }
  return shot;
}

/// The first body from `first` on that is there to be seen.
std::size_t subject_at(const Cast& cast, std::size_t first, Arc during) {
  const std::size_t count = cast.aircraft.size();
  for (const double time : {during.to, during.from}) {
    for (std::size_t i = 0; i < count; ++i) {
      const Glider& glider = cast.aircraft[(first + i) % count];
      if (glider.is_known(during.from) && glider.is_known(time)) return (first + i) % count;
    }
  }
  return 0;
}

}  // namespace

std::vector<Shot> cover_flight(const Cast& cast, Arc during) {
  const double seconds = during.to - during.from;
  const double length = std::clamp(std::floor(seconds / 4), 3.0, kShotSeconds) *
                        std::ceil(seconds / (kShotSeconds * kMostShots));
  const auto count = static_cast<std::size_t>(std::max(std::round(seconds / length), 1.0));
  std::vector<Shot> shots;
  for (std::size_t turn = 0; turn < count; ++turn) {
    const double start = static_cast<double>(turn) * length;
    const double end = turn + 1 < count ? start + length : seconds;
    const std::size_t body = subject_at(cast, turn / 4, {during.from + start, during.from + end});
    shots.push_back(set_up(turn, body, cast.breadth(body), turn / 4 % 2 == 0 ? 1 : -1));
    shots.back().seconds = end - start;
  }
  return shots;
}

std::vector<Shot> cover_creature(const Cast& cast, double seconds) {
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
