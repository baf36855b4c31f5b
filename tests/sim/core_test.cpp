#include "sim/core/pending_file.hpp"
#include "sim/core/random.hpp"
#include "tests/sim/flights.hpp"

namespace wingline::test {
namespace {

TEST(Maths, AgreesWithTheCLibrary) {
  for (const double x : steps(-20, 20, 0.0371)) {
    EXPECT_NEAR(portable::sin(x), std::sin(x), 1e-15);
    EXPECT_NEAR(portable::cos(x), std::cos(x), 1e-15);
    EXPECT_NEAR(portable::atan2(x, 3 - x), std::atan2(x, 3 - x), 2e-15);
    EXPECT_NEAR(portable::exp(x) / std::exp(x), 1, 1e-15);
    EXPECT_NEAR(portable::log(x + 21), std::log(x + 21), 2e-15);
  }
}

TEST(Frames, SignsAreAsDocumented) {
  const auto nose = [](double h, double p) {
    return Vec3(world_from_body(h, p, 0) * Vec3::UnitZ());
  };
  EXPECT_TRUE(nose(0, 0).isApprox(Vec3(0, 0, -1))) << "north is -Z";
  EXPECT_TRUE(nose(kPi / 2, 0).isApprox(Vec3(1, 0, 0))) << "east is +X";
  EXPECT_GT(nose(1, 0.3).y(), 0) << "positive pitch is nose up";
  EXPECT_GT((world_from_body(1, 0, 0.3) * Vec3::UnitX()).y(), 0)
      << "positive bank lifts the port wing";
  EXPECT_TRUE(nose(2, -0.4).isApprox(direction(2, -0.4)));
}

TEST(Random, IsUniformAndAddressed) {
  double sum = 0;
  double squares = 0;
  constexpr int kDraws = 40000;
  for (int i = 0; i < kDraws; ++i) {
    const double u = uniforms(7, Stream::kGust, 3, i)[i % 4];
    sum += u;
    squares += u * u;
  }
  EXPECT_NEAR(sum / kDraws, 1.0 / 2, 0.006);  // four standard errors
  EXPECT_NEAR(squares / kDraws, 1.0 / 3, 0.006);
  const auto base = uniforms(7, Stream::kGust, 3, 5);
  EXPECT_EQ(base, uniforms(7, Stream::kGust, 3, 5));
  EXPECT_NE(base, uniforms(7 + (1ULL << 32), Stream::kGust, 3, 5));
  EXPECT_NE(base, uniforms(7, Stream::kSound, 3, 5));
  EXPECT_NE(base, uniforms(7, Stream::kGust, 4, 5));
}

TEST(PendingFile, ReplacesOnlyOnCommit) {
  const ScratchFile file("pending", "old");
  std::filesystem::path temporary;
  for (const bool commit : {false, true}) {
    {
      PendingFile pending(file.path(), Replace::kAnyFile);
      temporary = pending.path();
      std::ofstream(temporary) << "newer";
      if (commit) pending.commit();
    }
    EXPECT_EQ(std::filesystem::file_size(file.path()), commit ? 5U : 3U);
    EXPECT_FALSE(std::filesystem::exists(temporary));
  }
}

}  // namespace
}  // namespace wingline::test
