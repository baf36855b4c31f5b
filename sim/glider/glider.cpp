#include "sim/glider/glider.hpp"

#include <cmath>
#include <utility>

#include "sim/glider/buffet.hpp"

namespace wingline {
namespace {

// All chosen for the eye, not measured.
constexpr double kHand = 0.1;                // m between a parked wingtip and the ground
constexpr double kFullThrow = 25 * kDegree;  // of any control surface
constexpr double kAileronPerRate = 0.5;      // rad per rad/s
constexpr double kElevatorPerRate = 0.8;
constexpr double kRudderPerRate = 0.5;
constexpr double kFlyingSpeed = 25;  // m/s at which a rolling wing carries the whole ship
constexpr double kVapourLoad = 1.0;  // g at which the tips start to stream, in wet air
constexpr double kFullVapourLoad = 2.2;
constexpr double kVapourHumidity = 0.45;
constexpr double kFullVapourHumidity = 0.85;

AttitudeSettings resting_on_wingtip(AttitudeSettings attitude, const Outline& outline) {
  const Vec3 tip = outline.wing_point(-1, 0);
  if (tip.norm() < 2 * kHand || (attitude.logged && attitude.logged->multirotor)) return attitude;
  attitude.resting_bank = portable::atan2(kHand, std::sqrt(tip.squaredNorm() - kHand * kHand)) -
                          portable::atan2(tip.y(), tip.x());
  return attitude;
}

/// Proportional while small, and never past the stops.
double deflection(double demand) {
  return demand / std::sqrt(1 + demand * demand / (kFullThrow * kFullThrow));
}

void set_rates(GliderState& state, const Pose& before, Pose after, double seconds) {
  // Past the vertical, heading and bank both jump half a turn; use the angles that carry on.
  if (std::abs(wrap_angle(after.heading - before.heading)) > kPi / 2 &&
      std::abs(wrap_angle(after.bank - before.bank)) > kPi / 2) {
    after.heading += kPi;
    after.pitch = kPi - after.pitch;
    after.bank += kPi;
  }
  state.heading_rate = wrap_angle(after.heading - before.heading) / seconds;
  state.pitch_rate = wrap_angle(after.pitch - before.pitch) / seconds;
  state.bank_rate = wrap_angle(after.bank - before.bank) / seconds;
  state.aileron = deflection(kAileronPerRate * state.bank_rate);
  state.elevator =
      deflection(kElevatorPerRate * state.pitch_rate * std::copysign(1.0, state.turn_load));
  state.rudder = deflection(kRudderPerRate * state.heading_rate);
}

void set_wing(GliderState& state, const Airframe& airframe, AttitudeModel model, double humidity) {
  const double carried = std::max(ramp(state.speed, 0, kFlyingSpeed),
                                  state.on_ground ? 0 : ramp(std::abs(state.position.y()), 0, 2));
  const double load = model == AttitudeModel::kCoordinated ? state.turn_load : state.load_factor;
  const double wing_load = carried * std::clamp(load, -7.0, 7.0);
  state.wing_flex = airframe.flex_per_g * wing_load;
  state.vapour = ramp(std::abs(wing_load), kVapourLoad, kFullVapourLoad) *
                 ramp(humidity, kVapourHumidity, kFullVapourHumidity);
  const auto tip = [&](double side) -> Vec3 {
    return state.position + state.orientation * airframe.outline.wing_point(side, state.wing_flex);
  };
  state.wingtip_port = tip(-1);
  state.wingtip_starboard = tip(1);
}

/// A time off either end is left as it is, to be refused.
std::vector<double> out_of_gaps(const Recovery& log, std::span<const double> times) {
  std::vector<double> known(times.begin(), times.end());
  for (double& time : known) {
    if (time == log.on_map.nearest(time)) time = log.held(time);
  }
  return known;
}

}  // namespace

Glider::Glider(std::string name, Airframe airframe, const Keys& keys, AttitudeSettings attitude,
               std::shared_ptr<const Air> air, std::shared_ptr<const Weather> weather,
               std::shared_ptr<const Recovery> recovery)
    : name_(std::move(name)),
      airframe_(std::move(airframe)),
      path_(std::make_shared<const Path>(
          keys, resting_on_wingtip(std::move(attitude), airframe_.outline))),
      air_(std::move(air)),
      weather_(std::move(weather)),
      recovery_(std::move(recovery)) {}

double Glider::held(double time) const {
  return recovery_ ? recovery_->held(time) : path_->curve().nearest(time);
}

void Glider::poses(std::span<const double> times, const kernel::PoseArrays& out) const {
  if (!recovery_) return path_->poses(times, out);
  const std::vector<double> known = out_of_gaps(*recovery_, times);
  path_->poses(known, out);
  recovery_->on_map.positions(known, out.position);
  std::ranges::copy(times, out.time);
}

void Glider::positions(std::span<const double> times, double* out) const {
  if (!recovery_) return path_->curve().positions(times, out);
  recovery_->on_map.positions(out_of_gaps(*recovery_, times), out);
}

Pose Glider::pose(double time) const {
  Pose pose;
  double echoed = 0;
  poses({&time, 1}, arrays_of(pose, echoed));
  return pose;
}

std::vector<GliderState> Glider::states(std::span<const double> times) const {
  // Three blocks of times: the moments themselves, and the two ends of their windows.
  const std::size_t count = times.size();
  const double half_window = path_->attitude().window / 2;
  std::vector<double> asked(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    asked[i] = held(times[i]);
    asked[count + i] = path_->curve().nearest(asked[i] - half_window);
    asked[2 * count + i] = path_->curve().nearest(asked[i] + half_window);
  }
  std::vector<Pose> poses = path_->poses(asked);
  std::vector<Vec3> places(count);
  for (std::size_t i = 0; i < count; ++i) places[i] = poses[i].position;
  std::vector<AirSample> air = air_->at(places, times);
  const Circumstances* logged = path_->attitude().logged.get();
  for (std::size_t i = 0; i < count && recovery_; ++i) {
    poses[i].position = recovery_->on_map.position(asked[i]);
    air[i].wind = logged->wind.position(asked[i]);
  }

  std::vector<GliderState> states(count);
  for (std::size_t i = 0; i < count; ++i) {
    GliderState& state = states[i];
    static_cast<Pose&>(state) = poses[i];
    state.valid = recovery_ ? is_known(times[i]) : asked[i] == times[i];
    state.on_ground = recovery_ ? within(logged->grounded, asked[i])
                                : std::abs(state.position.y()) <= kGroundContact;
    state.forward = state.orientation * Vec3::UnitZ();
    state.turn_load = 1 / portable::cos(state.bank);
    state.wind = air[i].wind;
    state.gust = air[i].gust;
    state.airspeed = (state.velocity - state.wind).norm();
    set_rates(state, poses[count + i], poses[2 * count + i],
              asked[2 * count + i] - asked[count + i]);
    set_wing(state, airframe_, path_->attitude().model, weather_->deck_at(times[i]).humidity);
    add_buffet(state, air[i], airframe_);
  }
  return states;
}

}  // namespace wingline
