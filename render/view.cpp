#include "render/view.hpp"

#include <cmath>

namespace wingline {

View::View(const CameraState& camera, Size picture)
    : eye(camera.position),
      size(picture),
      pixel_angle(2 * std::tan(camera.fov / 2) / picture.height) {
  // The picture's right is the camera's starboard, -X.
  const Vec3 scale(-2 / (pixel_angle * size.width), 2 / (pixel_angle * size.height), 1);
  screen_from_world = scale.asDiagonal() * camera.orientation.conjugate().toRotationMatrix();
}

gl::Program& use_scene(gl::Program& program, const Moment& now, const View& view) {
  constexpr double kClockPeriod = 3600;  // s; keeps a float's precision in a long film
  return program.use()
      .set("eye", view.eye)
      .set("world_from_screen", Eigen::Matrix3d(view.screen_from_world.inverse()))
      .set("pixel_angle", view.pixel_angle)
      .set("time", std::fmod(now.time, kClockPeriod))
      .set("to_sun", now.to_sun())
      .set("sun", now.light.sun)
      .set("cloud_sun", now.light.cloud_sun)
      .set("cloud_tint", now.light.cloud_tint)
      .set("ambient", now.light.ambient)
      .set("zenith", now.light.zenith)
      .set("horizon", now.light.horizon)
      .set("haze", now.light.haze)
      .set("flash_position", now.strike.position)
      .set("flash", now.flash)
      .set("cloud_flash", now.cloud_flash)
      .set("deck_centre", now.sky.deck_centre)
      .set("cloud_base", now.sky.cloud_base)
      .set("anvil", now.sky.anvil)
      .set("overcast", now.sky.storm * (1 - now.sky.clear))
      .set("flood", now.sky.flood)
      .set("rain", now.sky.rain);
}

}  // namespace wingline
