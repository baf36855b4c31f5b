#include "sim/path/reflight.hpp"

#include <array>
#include <boost/numeric/odeint/algebra/array_algebra.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include "sim/core/error.hpp"

namespace wingline {
namespace {

using State = std::array<double, 6>;  // position, and the direction of flight through the air

State start_at(const RecordedFlight& flight, std::size_t sample) {
  State state{};
  Vec3::Map(state.data()) = flight.position[sample];
  Vec3::Map(&state[3]) = (flight.velocity[sample] - flight.wind).normalized();
  return state;
}

/// The equations of motion between two samples, with the controls linear between them.
class PointMass {
 public:
  PointMass(const RecordedFlight& flight, std::size_t sample) : wind_(flight.wind), dt_(flight.dt) {
    for (std::size_t end = 0; end < 2; ++end) {
      airspeed_[end] = (flight.velocity[sample + end] - flight.wind).norm();
      lift_[end] = flight.lift[sample + end];
    }
  }

  void operator()(const State& state, State& rate, double time) const {
    constexpr double kLeastAirspeed = 0.1;  // m/s; a stop must not divide by zero
    const double airspeed = mix(airspeed_[0], airspeed_[1], time / dt_);
    const Vec3 ahead = Vec3(&state[3]).normalized();
    const Vec3 pull = mix(lift_[0], lift_[1], time / dt_) - Vec3::UnitY() * kGravity;
    Vec3::Map(rate.data()) = ahead * airspeed + wind_;
    Vec3::Map(&rate[3]) = (pull - ahead * pull.dot(ahead)) / std::max(airspeed, kLeastAirspeed);
  }

 private:
  Vec3 wind_;
  double dt_;
  std::array<double, 2> airspeed_{};
  std::array<Vec3, 2> lift_;  // m/s2
};

}  // namespace

std::vector<Vec3> refly(const RecordedFlight& flight, std::size_t restart, std::size_t substeps) {
  const std::size_t count = flight.position.size();
  if (flight.velocity.size() != count || flight.lift.size() != count || restart == 0 ||
      substeps == 0) {
    throw Error("re-flight needs arrays of one length, and counts above 0");
  }
  boost::numeric::odeint::runge_kutta4<State, double, State, double,
                                       boost::numeric::odeint::array_algebra>
      stepper;
  const double step = flight.dt / static_cast<double>(substeps);
  std::vector<Vec3> flown(flight.position.begin(), flight.position.end());
  State state{};
  for (std::size_t sample = 0; sample + 1 < count; ++sample) {
    if (sample % restart == 0) state = start_at(flight, sample);
    const PointMass point_mass(flight, sample);
    for (std::size_t i = 0; i < substeps; ++i) {
      stepper.do_step(std::cref(point_mass), state, static_cast<double>(i) * step, step);
    }
    flown[sample + 1] = Vec3(state.data());
  }
  return flown;
}

}  // namespace wingline
