#include "sim/path/attitude.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "sim/core/error.hpp"

namespace wingline {
namespace {

// All chosen, not measured.
constexpr double kRowsPerWindow = 12;
constexpr double kMinLift = 0.15 * kGravity;  // m/s2; any weaker and its direction is noise
constexpr double kMinSpeed = 0.2;             // m/s; likewise
constexpr double kMaxStep = 30 * kDegree;     // between rows; more is a jump, to be eased over
constexpr double kCatchUp = 2.5 * kDegree;    // a row, in easing: 40 deg/s at the usual window
constexpr double kWingLifts = 2;              // m/s over the ground; a resting wing starts to rise
constexpr double kWingLevel = 18;             // m/s; and is level
constexpr double kMaxRows = 2e7;
constexpr double kLogCoarsening = 4;  // a log is already smooth, so it needs fewer rows
constexpr double kMinTaxiSpeed = 2;   // m/s; the noise of a log that stands still is slower

struct Cues {
  std::vector<Vec3> position, velocity, nose, lift;
  std::vector<double> times;
  const Circumstances* logged;

  [[nodiscard]] bool grounded(std::size_t row) const {
    if (logged != nullptr) return within(logged->grounded, times[row]);
    return std::abs(position[row].y()) <= kGroundContact;
  }
  [[nodiscard]] bool stands(std::size_t row) const {
    return grounded(row) && velocity[row].norm() < (logged != nullptr ? kMinTaxiSpeed : kMinSpeed);
  }
};

enum class Regime {
  kRolling,   // on the ground, or hovering
  kCoasting,  // the nose is known but the roll is not
  kFlying,    // the model has its own answer
};

/// The attitude that a moment asks for.
struct Goal {
  Regime regime;
  Quat orientation;
  double side = 0;  // of the lift, when flying
};

Quat turn_toward(const Quat& from, const Quat& to, double angle) {
  const Quat turn = from.conjugate() * to;
  return (from * rotation(turn.vec().normalized(), turn.w() < 0 ? -angle : angle)).normalized();
}

/// Keeps the roll of `held`, and points it along `nose` by the shortest turn.
Quat point_along(const Quat& held, const Vec3& nose) {
  const Vec3 old_nose = held * Vec3::UnitZ();
  const Vec3 axis = old_nose.cross(nose);
  const double cosine = old_nose.dot(nose);
  if (cosine < -0.999999) return held * rotation(Vec3::UnitY(), kPi);
  return (Quat(1 + cosine, axis.x(), axis.y(), axis.z()).normalized() * held).normalized();
}

/// Nothing if the body is at a stop. Without a `held` attitude to continue from, it is upright.
std::optional<Goal> goal_at(const Cues& cues, std::size_t row, const std::optional<Quat>& held,
                            double resting_bank) {
  if (cues.grounded(row)) {
    if (cues.stands(row)) return std::nullopt;
    const double speed = cues.velocity[row].norm();
    const double bank = resting_bank * (1 - ramp(speed, kWingLifts, kWingLevel));
    return Goal{Regime::kRolling, world_from_body(bearing_of(cues.velocity[row]), 0, bank)};
  }
  const Vec3 level(cues.nose[row].x(), 0, cues.nose[row].z());
  if (cues.logged != nullptr &&
      (cues.logged->multirotor ? level : cues.nose[row]).norm() < cues.logged->slowest) {
    if (level.norm() >= cues.logged->slowest / 4)
      return Goal{Regime::kRolling, wings_level(level.normalized())};
    if (!held) return std::nullopt;
    return Goal{Regime::kRolling, world_from_body(bearing_of(*held * Vec3::UnitZ()), 0, 0)};
  }
  if (cues.nose[row].norm() < kMinSpeed) return std::nullopt;
  const Vec3 nose = cues.nose[row].normalized();
  if (cues.lift[row].norm() < kMinLift) {
    return Goal{Regime::kCoasting, held ? point_along(*held, nose) : wings_level(nose)};
  }
  const Vec3 lift = cues.lift[row].normalized();
  // Positions cannot show inverted flight, and in a log one glitch must not begin it.
  const bool upright = cues.logged != nullptr && lift.y() > 0;
  const double side =
      !upright && lift.dot(held ? *held * Vec3::UnitY() : Vec3::UnitY()) < -1e-9 ? -1 : 1;
  return Goal{Regime::kFlying, world_from_axes(nose, lift * side), side};
}

/// The attitude before the first row: that of the first moment that asks for one.
Quat first_attitude(const Cues& cues, double resting_bank) {
  const bool parked = cues.stands(0);
  for (std::size_t row = 0; row < cues.position.size(); ++row) {
    if (const auto goal = goal_at(cues, row, std::nullopt, resting_bank)) {
      if (!parked) return goal->orientation;
      return world_from_body(bearing_of(goal->orientation * Vec3::UnitZ()), 0, resting_bank);
    }
  }
  return world_from_body(0, 0, parked ? resting_bank : 0);
}

struct Settled {
  Quat attitude;
  double side;  // of the lift; 0 unless the attitude is the model's own
};

bool carries_on(const Goal& last, const Goal& goal, double within_step) {
  return (last.regime == goal.regime || goal.regime == Regime::kCoasting) &&
         std::abs(last.orientation.dot(goal.orientation)) > within_step;
}

/// Follows the goal exactly while it moves smoothly. After a gap or a jump, moves with it while
/// closing the distance at a steady rate.
std::vector<Settled> settle(const Cues& cues, double resting_bank) {
  std::vector<Settled> rows;
  Quat attitude = first_attitude(cues, resting_bank);
  Quat known = attitude;  // the last outside a gap, through which it is held
  std::optional<Goal> last;
  bool on_goal = true;
  const auto [coarsening, catch_up] =
      cues.logged != nullptr
          ? std::pair<double, double>{kLogCoarsening, kCatchUp * (2 * kLogCoarsening)}
          : std::pair<double, double>{1, kCatchUp};
  // Unit quaternions are within an angle if their product is above the cosine of half of it.
  const double within_step = portable::cos(kMaxStep * coarsening / 2);
  const double within_reach = portable::cos(catch_up / 2);
  const auto gaps = cues.logged != nullptr ? cues.logged->gaps : std::vector<Arc>{};
  rows.reserve(cues.times.size());
  for (std::size_t row = 0; row < cues.times.size(); ++row) {
    const Quat before = attitude;
    const bool lost = within(gaps, cues.times[row]);
    const auto goal = goal_at(cues, row, last ? last->orientation : before, resting_bank);
    if (goal) {
      const bool smooth = last && carries_on(*last, *goal, within_step);
      if (smooth && !on_goal) attitude = goal->orientation * last->orientation.conjugate() * before;
      on_goal =
          lost || (smooth && on_goal) || std::abs(attitude.dot(goal->orientation)) >= within_reach;
      attitude = on_goal ? goal->orientation : turn_toward(attitude, goal->orientation, catch_up);
      if (attitude.dot(known) < 0) attitude.coeffs() *= -1;
    }
    if (!lost) known = attitude;
    rows.push_back({attitude, goal && on_goal ? goal->side : 0});
    last = goal;
  }
  return rows;
}

}  // namespace

bool within(const std::vector<Arc>& spans, double time) {
  const auto span = std::ranges::lower_bound(spans, time, {}, &Arc::to);
  return span != spans.end() && span->from <= time;
}

AttitudeGuide::AttitudeGuide(const Curve& curve, const AttitudeSettings& settings)
    : settings_(settings) {
  const double duration = curve.end() - curve.start();
  const double steps = std::ceil(duration * kRowsPerWindow /
                                 (settings.window * (settings.logged ? kLogCoarsening : 1)));
  if (!settings.wind.allFinite()) throw Error("the wind is not finite");
  if (!(steps >= 1 && steps <= kMaxRows)) {
    throw Error("a window of ", settings.window, " s does not suit a path of ", duration, " s");
  }
  rows_per_second_ = steps / duration;
  const auto count = static_cast<std::size_t>(steps) + 1;

  std::vector<double> times(count);
  for (std::size_t row = 0; row < count; ++row) {
    times[row] = mix(curve.start(), curve.end(), static_cast<double>(row) / steps);
  }
  const std::vector<Vec3> blank(count);
  Cues cues{blank, blank, blank, blank, times, settings.logged.get()};
  curve.sample(times, [&](const auto& curve_table, auto part) {
    return kernel::cues(curve_table, table(), part,
                        {cues.position[0].data(), cues.velocity[0].data(), cues.nose[0].data(),
                         cues.lift[0].data()});
  });

  // The exact attitude is trusted only between rows that all have it, on one side of the lift.
  // The last row stands twice, for the path's last instant to mix with.
  const std::vector<Settled> settled = settle(cues, settings.resting_bank);
  rows_.resize((count + 1) << kernel::kGuideShift);
  for (std::size_t row = 0; row <= count; ++row) {
    const auto at = [&](std::size_t index) { return settled[std::min(index, count - 1)]; };
    const double side = at(row).side;
    const bool trusted = side != 0 &&
                         at(std::clamp<std::size_t>(row, 1, count - 1) - 1).side == side &&
                         at(row + 1).side == side;
    double* numbers = &rows_[row << kernel::kGuideShift];
    std::copy_n(at(row).attitude.coeffs().data(), 4, numbers);
    numbers[kernel::kTrust] = trusted ? 1 : 0;
    numbers[kernel::kSide] = side;
  }
}

kernel::AttitudeTable AttitudeGuide::table() const {
  const bool coordinated = settings_.model == AttitudeModel::kCoordinated;
  const Vec3 wind = coordinated ? Vec3::Zero() : settings_.wind;
  return {coordinated,
          settings_.window,
          {wind.x(), wind.y(), wind.z()},
          settings_.logged ? settings_.logged->wind.table() : kernel::CurveTable{},
          rows_.data(),
          rows_per_second_};
}

}  // namespace wingline
