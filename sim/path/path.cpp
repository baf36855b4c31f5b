#include "sim/path/path.hpp"

namespace wingline {

void Path::poses(std::span<const double> times, const kernel::PoseArrays& out) const {
  const kernel::AttitudeTable attitude = guide_.table();
  curve_.sample(times, [&](const auto& curve, auto part) {
    return kernel::poses(curve, attitude, part, out);
  });
}

Pose Path::pose(double time) const {
  Pose pose;
  poses({&time, 1},
        {&time, pose.position.data(), pose.velocity.data(), pose.orientation.coeffs().data(),
         &pose.speed, &pose.heading, &pose.pitch, &pose.bank, &pose.load_factor});
  return pose;
}

std::vector<Pose> Path::poses(std::span<const double> times) const {
  const std::size_t count = times.size();
  std::vector<double> numbers(16 * count);
  const auto column = [&](std::size_t index) { return numbers.data() + index * count; };
  const kernel::PoseArrays arrays{column(0),  column(1),  column(4),  column(7), column(11),
                                  column(12), column(13), column(14), column(15)};
  poses(times, arrays);
  std::vector<Pose> result(count);
  for (std::size_t i = 0; i < count; ++i) {
    result[i] = {Vec3(arrays.position + 3 * i),
                 Vec3(arrays.velocity + 3 * i),
                 Quat(arrays.orientation + 4 * i),
                 arrays.speed[i],
                 arrays.heading[i],
                 arrays.pitch[i],
                 arrays.bank[i],
                 arrays.load_factor[i]};
  }
  return result;
}

}  // namespace wingline
