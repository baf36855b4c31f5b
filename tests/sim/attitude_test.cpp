#include "sim/path/reflight.hpp"
#include "tests/sim/flights.hpp"

namespace wingline::test {
namespace {

std::vector<Pose> fly(const Path& path, double step = 0.02) {
  return path.poses(steps(path.curve().start(), path.curve().end(), step));
}

class EitherModel : public testing::TestWithParam<AttitudeModel> {
 protected:
  static Path path_of(const Keys& keys) { return Path(keys, {GetParam()}); }

  /// Finite, self-consistent, and turning at no more than `rate` rad/s, with no flip of sign.
  static void expect_continuous(const Path& path, double rate) {
    constexpr double kStep = 0.001;
    const std::vector<Pose> poses = fly(path, kStep);
    for (std::size_t i = 1; i < poses.size(); ++i) {
      const Pose& pose = poses[i];
      ASSERT_TRUE(std::isfinite(pose.load_factor));
      ASSERT_TRUE(pose.heading >= 0 && pose.heading < kTwoPi) << pose.heading;
      ASSERT_LT(
          pose.orientation.angularDistance(world_from_body(pose.heading, pose.pitch, pose.bank)),
          1e-6);
      ASSERT_LT(2 * (pose.orientation.coeffs() - poses[i - 1].orientation.coeffs()).norm(),
                rate * kStep)
          << "at ms " << i;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Attitude, EitherModel,
                         testing::Values(AttitudeModel::kLift, AttitudeModel::kCoordinated));

TEST_P(EitherModel, HelicesOnUnevenKeysBankAsTheClosedForm) {
  unsigned seed = 0;
  for (const double degrees : {15, 30, 45, 60, -60}) {
    for (const auto& [speed, climb] : {std::pair{25.0, 0.0}, {30.0, 12.0}, {60.0, -5.0}}) {
      const Helix helix{speed, kGravity * std::tan(degrees * kDegree) / std::hypot(speed, climb),
                        climb};
      for (const auto& times :
           {uneven_times(30, ++seed), uneven_times(30, ++seed), steps(0, 30, 1)}) {
        for (const Pose& pose : fly(path_of(keys_at(times, helix)))) {
          ASSERT_NEAR(pose.bank / kDegree, degrees, 1) << speed << " m/s, seed " << seed;
        }
      }
    }
  }
}

TEST_P(EitherModel, KeysThatStraddleACompassPointDoNotFlattenTheTurn) {
  // Rounding makes the keys either side of each compass point exactly equal.
  const Helix helix{30, kTwoPi / 12};
  const Path path = path_of(keys_at(
      steps(0.5, 24.5, 1), [&](double t) { return Vec3((helix(t) * 100).array().round() / 100); }));
  for (const Pose& pose : fly(path)) ASSERT_NEAR(pose.bank, helix.bank(), 1 * kDegree);
}

TEST_P(EitherModel, ALoopsLoadIsTheClosedForm) {
  for (const auto& times :
       {uneven_times(11, 4), steps(0, kTwoPi / kLoopRate, 1 / kLoopRate * kTwoPi / 11)}) {
    const Path path = path_of(keys_at(times, loop));
    for (const double t : steps(0, 10.9, 0.02)) {
      ASSERT_NEAR(path.pose(t).load_factor, 40 * kLoopRate / kGravity + std::cos(kLoopRate * t),
                  0.15)
          << t;
    }
    EXPECT_NEAR(std::abs(path.pose(kPi / kLoopRate).bank), kPi, 1e-6) << "inverted over the top";
    expect_continuous(path, 1);
  }
}

TEST_P(EitherModel, APushOverGivesNegativeLoadAndNoHalfRoll) {
  const Path path = path_of(keys_at(steps(-8, 8, 0.25), [](double t) {
    return Vec3(60 * t, 500 + 30 * std::exp(-t * t / 4), 0);
  }));
  EXPECT_NEAR(path.pose(0).load_factor, 1 - 15 / kGravity, 0.1);
  for (const Pose& pose : fly(path)) ASSERT_NEAR(pose.bank, 0, 1e-9);
  expect_continuous(path, 1);
}

TEST_P(EitherModel, FreeFallHoldsTheWingsLevel) {
  const Path path = path_of(keys_at(
      steps(-3, 3, 0.5), [](double t) { return Vec3(30 * t, 500 - kGravity * t * t / 2, 0); }));
  for (const Pose& pose : fly(path)) {
    ASSERT_NEAR(pose.bank, 0, 1e-9);
    ASSERT_NEAR(pose.load_factor, 0, 0.01);
    ASSERT_NEAR(pose.pitch, std::atan2(pose.velocity.y(), 30), 1e-3);
  }
}

TEST_P(EitherModel, AStopHoldsTheAttitudeUntilItMovesAgain) {
  const Path path = path_of(
      {{0, {0, 50, 0}, {}}, {5, {60, 50, 0}, {}}, {9, {60, 50, 0}, {}}, {19, {60, 50, 200}, {}}});
  for (const double t : {5.0, 7.0, 9.0}) EXPECT_NEAR(path.pose(t).heading, kPi / 2, 1e-9);
  EXPECT_NEAR(path.pose(15).heading, kPi, 1e-9);
  expect_continuous(path, 2);
}

TEST_P(EitherModel, AwkwardPathsStayContinuous) {
  expect_continuous(path_of(keys_at({0, 9}, [](double t) { return Vec3(0, 10 + 30 * t, 0); })),
                    1e-6);
  expect_continuous(path_of(keys_at({0, 9}, [](double) { return Vec3(0, 10, 0); })), 1e-6);
  expect_continuous(
      path_of(keys_at(steps(-3, 3, 1), [](double t) { return Vec3(0, 500 - 4 * t * t, 0); })), 2);
  expect_continuous(path_of(keys_at(steps(-4, 9, 1), [](double t) { return Vec3(t * t, 500, 0); })),
                    2);
  expect_continuous(path_of(keys_at(steps(-5, 50, 1), Helix{30, 0.3})), 0.4);
}

TEST_P(EitherModel, RandomKeysStayContinuous) {
  std::mt19937 random(11);
  for (unsigned trial = 0; trial < 25; ++trial) {
    const auto scatter = [&](double) {
      return Vec3(Vec3::NullaryExpr([&] { return 20.0 * static_cast<double>(random() % 3); }));
    };
    // Where the goal moves by just under 30 degrees a row, the attitude follows: 8.4 rad/s on
    // average.
    expect_continuous(path_of(keys_at(uneven_times(6, trial), scatter)), 40);
  }
}

TEST_P(EitherModel, DueNorthIsHeadingZero) {
  EXPECT_EQ(
      path_of(keys_at({0, 9}, [](double t) { return Vec3(0, 500 - t, -30 * t); })).pose(4).heading,
      0);
}

TEST_P(EitherModel, APoseHasTheSameBitsAloneOrInAnyArray) {
  const Path path = path_of(keys_at(uneven_times(11, 2), loop));
  std::vector<double> times = steps(0, 11, 0.0004);
  std::shuffle(times.begin(), times.end(), std::mt19937(1));
  const std::vector<Pose> together = path.poses(times);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Pose alone = path.pose(times[i]);
    for_each_field<Pose>([&](const auto& field) {
      ASSERT_TRUE(alone.*field.member == together[i].*field.member) << field.name;
    });
  }
}

TEST(Lift, InWindTheTurnIsThatThroughTheAir) {
  const Helix helix{28, 0.3};
  const Vec3 wind(10, 0, -4);
  const Path path(keys_at(steps(0, 30, 0.5), [&](double t) { return Vec3(helix(t) + wind * t); }),
                  {AttitudeModel::kLift, 0.75, wind});
  for (const double t : steps(1, 29, 0.1)) {
    const Pose pose = path.pose(t);
    ASSERT_NEAR(pose.bank, helix.bank(), 0.02 * kDegree);
    ASSERT_NEAR(wrap_angle(pose.heading - helix.rate * t), 0, 1e-4);
    ASSERT_NEAR(pose.load_factor, 1 / std::cos(helix.bank()), 1e-3);
  }
}

/// A level turn recorded with a bank and load that are exact at every sample.
double turn_drift(double dt, std::size_t substeps, double bank_scale) {
  const Helix helix{30, 0.5};
  std::vector<Vec3> position;
  std::vector<Vec3> velocity;
  std::vector<Vec3> lift;
  for (const double t : steps(0, 3, dt)) {
    position.push_back(helix(t));
    velocity.emplace_back(direction(helix.rate * t, 0) * helix.speed);
    lift.emplace_back(world_from_body(helix.rate * t, 0, helix.bank() * bank_scale) *
                      Vec3::UnitY() * (kGravity / std::cos(helix.bank())));
  }
  return (refly({dt, Vec3::Zero(), position, velocity, lift}, 1000, substeps).back() -
          position.back())
      .norm();
}

TEST(Reflight, StaysOnATrueTurnAndLeavesAShallowOne) {
  EXPECT_LT(turn_drift(1.0 / 24, 1, 1), 0.01);
  EXPECT_GT(turn_drift(1.0 / 24, 1, 0.85), 5);
}

TEST(Reflight, ConvergesAtFourthOrder) {
  // With no load at a steady speed V, gravity alone bends the path, and from level flight
  // x = (V^2 / g) gd(g t / V) and y = -(V^2 / g) ln cosh(g t / V).
  constexpr double kSpeed = 30;
  constexpr double kTime = 3;
  const double u = kGravity * kTime / kSpeed;
  const std::vector<Vec3> position{
      Vec3::Zero(),
      Vec3(std::atan(std::sinh(u)), -std::log(std::cosh(u)), 0) * kSpeed * kSpeed / kGravity};
  const std::vector<Vec3> velocity(2, Vec3(kSpeed, 0, 0));
  const std::vector<Vec3> lift(2, Vec3::Zero());
  const auto error = [&](std::size_t substeps) {
    return (refly({kTime, Vec3::Zero(), position, velocity, lift}, 1, substeps)[1] - position[1])
        .norm();
  };
  EXPECT_NEAR(std::log2(error(8) / error(16)), 4, 0.2);
}

}  // namespace
}  // namespace wingline::test
