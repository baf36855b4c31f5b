#pragma once

#include <array>
#include <optional>

#include "sim/core/film_state.hpp"
#include "sim/film/cast.hpp"

namespace wingline {

/// The axes in which a point near a body is given.
enum class Axes {
  kWorld,
  kHeading,  // port, up and ahead, level with the horizon
  kBody,     // port, up and ahead, banked and pitched with the body
};

/// A point that moves from one offset to another during a shot.
struct CameraPoint {
  std::optional<std::size_t> body;  // what the offsets are from; the origin if absent
  Axes axes = Axes::kWorld;
  std::array<Vec3, 2> offset{Vec3::Zero(), Vec3::Zero()};  // m
  double steady = 0;  // s over which the body's motion is averaged, so that it moves in the frame
  double orbit = 0;   // rad that the offset swings, anticlockwise from above, through the shot
};

/// One set-up. A pair holds the value at the start and at the end of the shot.
struct CameraRig {
  CameraPoint eye;  // with `kBody` axes the camera rolls with the body
  CameraPoint aim;
  std::array<double, 2> fov{40 * kDegree, 40 * kDegree};  // rad, vertical
  /// Where the aim stands in the picture, in half heights right of and above the centre.
  std::array<double, 2> framing{};
  double aperture = 0;            // m; the focus is on the aim
  std::array<double, 2> stops{};  // of exposure
  double trail = 0;               // s
};

/// The camera at `time`, `progress` (0 to 1) of the way through its shot. It reads the bodies'
/// routes, never their buffet.
CameraState place_camera(const CameraRig& rig, const Cast& cast, double time, double progress);

}  // namespace wingline
