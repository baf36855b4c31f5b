#include "sim/film/camera.hpp"

#include <cmath>

namespace wingline {
namespace {

constexpr double kLowestEye = 0.2;  // m; a camera that follows a ship stays out of the ground

struct Placed {
  Vec3 position;
  Quat world_from_axes;
};

Placed place(const CameraPoint& point, std::span<const Glider> ships, double time, double eased) {
  Placed placed{Vec3::Zero(), Quat::Identity()};
  if (point.ship) {
    const Path& path = ships[*point.ship].path();
    const Pose pose = path.pose(path.nearest(time));
    placed.position = pose.position;
    if (point.axes == Axes::kBody) placed.world_from_axes = pose.orientation;
    if (point.axes == Axes::kHeading) placed.world_from_axes = world_from_body(pose.heading, 0, 0);
  }
  placed.position += placed.world_from_axes * mix(point.offset[0], point.offset[1], eased);
  return placed;
}

}  // namespace

CameraState place_camera(const CameraRig& rig, std::span<const Glider> ships, double time,
                         double progress) {
  // Half eased: a move is already under way at the cut, and still under way at the next.
  const double eased = (progress + ramp(progress, 0, 1)) / 2;
  const Placed eye = place(rig.eye, ships, time, eased);
  const Vec3 aim = place(rig.aim, ships, time, eased).position;
  const Quat mount = rig.eye.axes == Axes::kBody ? eye.world_from_axes : Quat::Identity();

  CameraState camera;
  camera.position = eye.position;
  camera.position.y() = std::max(camera.position.y(), kLowestEye);
  camera.fov = mix(rig.fov[0], rig.fov[1], eased);

  // Pan and tilt, without roll, until the aim falls on its place in the picture.
  const double half_height = portable::sin(camera.fov / 2) / portable::cos(camera.fov / 2);
  const Vec3 ray = Vec3(rig.framing[0] * half_height, rig.framing[1] * half_height, 1).normalized();
  const Vec3 sight = (mount.conjugate() * (aim - camera.position)).normalized();
  const double ahead = std::sqrt(std::max(1 - sight.y() * sight.y() - ray.x() * ray.x(), 0.0));
  const double tilt = portable::atan2(sight.y(), ahead) - portable::atan2(ray.y(), ray.z());
  const double pan = bearing_of(sight) - portable::atan2(ray.x(), ahead);
  camera.orientation = mount * world_from_body(pan, tilt, 0);
  return camera;
}

}  // namespace wingline
