#pragma once

#include "sim/core/fields.hpp"

namespace wingline {

/// Where a body is and how it lies, at one time.
struct Pose {
  Vec3 position = Vec3::Zero();
  Vec3 velocity = Vec3::Zero();         // over the ground
  Quat orientation = Quat::Identity();  // body to world; its sign is continuous in time
  double speed = 0;                     // over the ground
  double heading = 0;                   // of the nose, in [0, 2 pi)
  double pitch = 0;
  double bank = 0;
  double load_factor = 0;  // specific force along the body's up axis, over g

  static constexpr auto fields() {
    return std::tuple{Field{"position", "m", &Pose::position},
                      Field{"velocity", "m/s", &Pose::velocity},
                      Field{"orientation", "1", &Pose::orientation},
                      Field{"speed", "m/s", &Pose::speed},
                      Field{"heading", "rad", &Pose::heading},
                      Field{"pitch", "rad", &Pose::pitch},
                      Field{"bank", "rad", &Pose::bank},
                      Field{"load_factor", "1", &Pose::load_factor}};
  }
};

}  // namespace wingline
