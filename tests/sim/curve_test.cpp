#include "sim/path/legs.hpp"
#include "tests/sim/flights.hpp"

namespace wingline::test {
namespace {

/// Eastward at 30 m/s through these heights, 4 s apart.
Curve through_heights(const std::vector<double>& heights) {
  const auto last = static_cast<double>(heights.size() - 1);
  return Curve(keys_at(steps(0, 4 * last, 4),
                       [&](double t) { return Vec3(30 * t, heights[std::lround(t / 4)], 0); }));
}

Eigen::AlignedBox3d reach(const Curve& curve, double from, double to) {
  Eigen::AlignedBox3d box;
  for (const double t : steps(from, to, 0.01)) box.extend(curve.position(t));
  return box;
}

TEST(Curve, MeetsEveryKeyAndGivenVelocityExactly) {
  Keys keys = keys_at(uneven_times(20, 1), Helix{30, 0.3, 2});
  keys[5].velocity = Vec3(1, 2, 3);
  const Curve curve(keys);
  for (const Key& key : keys) EXPECT_EQ(curve.position(key.time), key.position);
  EXPECT_EQ(curve.velocity(keys[5].time), Vec3(1, 2, 3));
}

TEST(Curve, TwoKeysAreALineAndThreeAParabola) {
  const auto parabola = [](double t) { return Vec3(30 * t, 500 + t * (8 - t), t * t); };
  EXPECT_TRUE(Curve(keys_at({0, 10}, parabola)).velocity(3).isApprox(Vec3(30, -2, 10)));
  EXPECT_TRUE(Curve(keys_at({0, 3, 10}, parabola)).position(7).isApprox(parabola(7)));
}

TEST(Curve, ConvergesAtFourthOrder) {
  const auto weave = [](double t) {
    return Vec3(30 * t, 500 + 9 * std::sin(0.9 * t), 20 * std::cos(0.5 * t));
  };
  const auto error = [&](double step) {
    const Curve curve(keys_at(steps(0, 20, step), weave));
    double worst = 0;
    for (const double t : steps(0, 20, 0.013))
      worst = std::max(worst, (curve.position(t) - weave(t)).norm());
    return worst;
  };
  EXPECT_GT(std::log2(error(0.4) / error(0.1)) / 2, 3.7);
}

TEST(Curve, FindsThePieceAmongCrowdedKeys) {
  std::vector<double> times = steps(0, 0.01, 1e-4);
  times.insert(times.end(), {500, 1000});
  const Keys keys = keys_at(times, [](double t) { return Vec3(t, 500, 0); });
  const Curve curve(keys);
  for (const Key& key : keys) EXPECT_EQ(curve.position(key.time), key.position);
}

TEST(Curve, DoesNotOvershootALevelStretch) {
  for (const auto& heights : std::vector<std::vector<double>>{{100, 200, 300, 300, 200, 100},
                                                              {100, 298, 300, 300, 300, 100},
                                                              {300, 300, 100},
                                                              {100, 100, 299, 300, 300}}) {
    const Curve curve = through_heights(heights);
    const auto box = reach(curve, 0, curve.end());
    EXPECT_LE(box.max().y(), 300 + 1e-9);
    if (heights[1] == 100) {
      EXPECT_GE(box.min().y(), 100 - 1e-9);
    }
  }
}

TEST(Curve, StandsStillInAHoldAndDoesNotOvershootIt) {
  const Curve curve({{0, {0, 50, 0}, {}},
                     {3, {99, 50, 40}, {}},
                     {6, {100, 50, 41}, {}},
                     {9, {100, 50, 41}, {}},
                     {12, {101, 50, 41}, {}},
                     {14, {200, 50, 41}, {}}});
  EXPECT_EQ(reach(curve, 6, 9).sizes(), Vec3::Zero());
  EXPECT_LE(reach(curve, 0, 6).max().x(), 100 + 1e-9);
  EXPECT_GE(reach(curve, 9, 14).min().x(), 100 - 1e-9);
}

TEST(Curve, NeverGoesUnderTheGround) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> heights(3 + random() % 7);
    for (double& height : heights) height = std::pow(static_cast<double>(random() % 6), 3);
    const Curve curve = through_heights(heights);
    ASSERT_GE(reach(curve, 0, curve.end()).min().y(), -1e-9) << testing::PrintToString(heights);
  }
}

TEST(Curve, StaysMonotoneInsideAMonotoneRun) {
  const Curve curve = through_heights({100, 101, 102, 103, 400, 401, 402, 403});
  for (const double t : steps(8, 20, 0.01)) EXPECT_GE(curve.velocity(t).y(), -1e-9) << t;
}

TEST(Curve, NeverGoesBackOnKeysThatGoForward) {
  std::mt19937 random(5);
  const Vec3 way = Vec3(2, 0.1, -1).normalized();
  for (int trial = 0; trial < 300; ++trial) {
    double along = 0;
    std::vector<double> times = uneven_times(1 + trial % 5, trial);
    for (double& time : times) time *= 5;
    const Curve curve(keys_at(times, [&](double) {
      along += std::pow(static_cast<double>(1 + random() % 7), 3);
      return Vec3(way * along + Vec3(0, 500, 0));
    }));
    for (const double t : steps(0, curve.end(), 0.05))
      ASSERT_GE(curve.velocity(t).dot(way), -1e-6) << trial << " at " << t;
  }
}

TEST(Curve, RefusesBadKeysAndTimes) {
  const Keys keys = keys_at({0, 1}, loop);
  EXPECT_THAT([&] { Curve({keys[0]}); }, refused_with("two keys"));
  EXPECT_THAT([&] { Curve({keys[1], keys[0]}); }, refused_with("must be later"));
  EXPECT_THAT([&] { Curve({keys[0], {1, {0, NAN, 0}, {}}}); }, refused_with("not finite"));
  for (const double time : {-0.001, 1.001, double{NAN}}) {
    EXPECT_THAT([&] { return Curve(keys).position(time); }, refused_with("outside the path"));
  }
}

TEST(Legs, ACircleIsTheClosedForm) {
  const Helix helix{30, 30.0 / 110, 12};
  Keys keys = keys_at({0}, helix);
  append_circle(keys, {40, 0, helix.rate, helix.speed, helix.climb});
  const Curve curve(keys);
  for (const double t : steps(0, 40, 0.07))
    EXPECT_LT((curve.position(t) - helix(t)).norm(), 110 * 2e-7);
}

TEST(Legs, AWingmanLeavesSmoothlyAndSettlesInItsSlot) {
  const Curve lead(keys_at(steps(0, 60, 1), Helix{30, 0.1}));
  Keys keys = keys_at({0, 5}, [](double t) { return Vec3(-400, 560, -26 * t); });
  append_formation(keys, lead, {60, 40, {10, 0, 20}});
  const Curve wingman(keys);
  EXPECT_TRUE(wingman.velocity(5).isApprox(Vec3(0, 0, -26)));
  for (const double t : steps(5.01, 59.99, 0.1)) {
    const Vec3 acceleration = (wingman.velocity(t + 0.01) - wingman.velocity(t - 0.01)) / 0.02;
    EXPECT_LT(acceleration.norm(), 15) << t;
    if (t >= 40) {
      EXPECT_LT((wingman.position(t) - lead.position(t) - Vec3(10, 0, 20)).norm(), 1e-9);
    }
  }
}

}  // namespace
}  // namespace wingline::test
