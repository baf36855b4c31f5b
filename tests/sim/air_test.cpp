#include "tests/sim/flights.hpp"

namespace wingline::test {
namespace {

AirSample sample(const AirSettings& settings, const Vec3& place, double time = 0,
                 std::uint64_t seed = 0) {
  return Air(settings, seed).at({&place, 1}, {&time, 1})[0];
}

AirSettings rough(double sigma) {
  AirSettings settings;
  settings.turbulence = sigma;
  return settings;
}

TEST(Thermal, MeetsAllensTestPoint) {
  AirSettings settings;
  settings.thermals = {{Vec3::Zero(), 2.56, 1401}};
  EXPECT_NEAR(sample(settings, {0, 280, 0}).wind.y(), 2.739, 0.001);
  EXPECT_GT(sample(settings, {79.2, 280, 0}).wind.y(), 0);
  EXPECT_EQ(sample(settings, {79.6, 280, 0}).wind.y(), 0);
  double flux = 0;
  for (const double r : steps(0.05, 80, 0.1))
    flux += sample(settings, {r, 280, 0}).wind.y() * 2 * r * 0.1;
  EXPECT_NEAR(flux / (79.4 * 79.4), 1.168, 0.005);

  settings.wind = {5, 0, 0};
  EXPECT_NEAR(sample(settings, {500, 280, 0}, 100).wind.y(), 2.739, 0.001)
      << "it drifts with the wind";
}

TEST(Draft, FadesWithHeightDistanceAndTime) {
  AirSettings settings;
  settings.drafts = {{Vec3::Zero(), {10, 0, 0}, 1000, -20, 400, {{0, 10}, {50, 60}}}};
  EXPECT_EQ(sample(settings, {600, 900, 0}, 20).wind.y(), -20);
  EXPECT_EQ(sample(settings, {200, 100, 0}, 20).wind.y(), -5);
  EXPECT_EQ(sample(settings, {1200, 900, 0}, 20).wind.y(), 0);
  EXPECT_EQ(sample(settings, {600, 900, 0}, 60).wind.y(), 0);
}

TEST(Gusts, ScalesAreThoseOfTheStandard) {
  const DrydenScales low = dryden_scales(1, 100 * 0.3048);
  EXPECT_NEAR(low.vertical_length, 30.48, 1e-9);
  EXPECT_NEAR(low.horizontal_length, 30.48 / std::pow(0.2593, 1.2), 1e-6);
  EXPECT_NEAR(low.horizontal_sigma, 1 / std::pow(0.2593, 0.4), 1e-6);
  const DrydenScales high = dryden_scales(1, 700);
  EXPECT_NEAR(high.horizontal_length, 533.4, 1e-9);
  EXPECT_NEAR(high.horizontal_sigma, 1, 1e-9);
}

TEST(Gusts, HaveDrydensVarianceAndCorrelations) {
  // Along the separation, R = exp(-s); across it, R = (1 - s / 2) exp(-s), for s = distance / L.
  constexpr double kLength = 533.4;
  constexpr int kSeeds = 1500;
  Vec3 variance = Vec3::Zero();
  Vec3 correlation = Vec3::Zero();
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::vector<Vec3> places(16);
    for (int i = 0; i < 16; ++i) places[i] = {i % 2 * kLength, 2000, 9000.0 * (i - i % 2)};
    const auto air = Air(rough(2), seed).at(places, std::vector<double>(places.size()));
    for (std::size_t i = 0; i < air.size(); i += 2) {
      variance += air[i].gust.cwiseAbs2() / (8 * kSeeds * 4);
      correlation += air[i].gust.cwiseProduct(air[i + 1].gust) / (8 * kSeeds * 4);
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(variance[axis], 1, 0.05);  // four standard errors
    EXPECT_NEAR(correlation[axis], (axis == 0 ? 1 : 0.5) * std::exp(-1), 0.04);
  }
}

TEST(Gusts, AreDivergenceFreeAtEveryHeight) {
  for (const double height : {1.0, 3.0, 20.0, 150.0, 304.8, 450.0, 609.6, 1500.0}) {
    const Vec3 place(120, height, -40);
    Vec3 stretching;  // 1/s
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 step = Vec3::Unit(axis) * 1e-4;
      stretching[axis] =
          (sample(rough(3), place + step, 5).gust - sample(rough(3), place - step, 5).gust)[axis] /
          2e-4;
    }
    EXPECT_LT(std::abs(stretching.sum()), 1e-4 * stretching.norm()) << height;
  }
}

TEST(Gusts, KeepTheStandardsIntensitiesNearTheGround) {
  constexpr int kSeeds = 1500;
  std::vector<Vec3> places(8);
  for (int i = 0; i < 8; ++i) places[i] = {9000.0 * i, 200, 0};
  Vec3 variance = Vec3::Zero();
  for (int seed = 0; seed < kSeeds; ++seed) {
    for (const AirSample& air : Air(rough(1), seed).at(places, std::vector<double>(8)))
      variance += air.gust.cwiseAbs2() / (8 * kSeeds);
  }
  const double level = std::pow(0.177 + 0.000823 * 200 / 0.3048, -0.8);
  EXPECT_LT((variance.cwiseQuotient(Vec3(level, 1, level)) - Vec3::Ones()).cwiseAbs().maxCoeff(),
            0.06);
}

TEST(Gusts, TheFeltGradientIsTheFeltFieldsOwn) {
  const Vec3 place(120, 1500, -40);
  const AirSample here = sample(rough(3), place, 5);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 step = Vec3::Unit(axis) * 0.01;
    const Vec3 slope =
        (sample(rough(3), place + step, 5).felt - sample(rough(3), place - step, 5).felt) / 0.02;
    EXPECT_LT((slope - here.felt_gradient.col(axis)).norm(), 1e-6);
  }
  EXPECT_NEAR(here.felt_gradient.trace(), 0, 1e-12) << "air is incompressible";
}

}  // namespace
}  // namespace wingline::test
