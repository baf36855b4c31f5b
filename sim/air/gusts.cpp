#include "sim/air/gusts.hpp"

#include <cmath>

#include "sim/core/maths.hpp"
#include "sim/core/random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/air/gusts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/core/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wingline::HWY_NAMESPACE {

/// A wave's amplitude for unit sigma: 2 sqrt(E dk), with Dryden's energy spectrum
/// E = (8 L / pi) (k L)^4 / (1 + (k L)^2)^3 and dk = k x `kGustLogStep`.
HWY_INLINE Real amplitude(Real kl) {
  const Real per_damping = all(1) / (all(1) + kl * kl);
  return kl * kl * per_damping * hn::Sqrt(kl * per_damping * all(32 / kPi * kGustLogStep));
}

HWY_INLINE Real3 spread(const std::array<double, 3>& vector) {
  return {all(vector[0]), all(vector[1]), all(vector[2])};
}

void sum_waves(const std::vector<GustWave>& waves, std::size_t count, const double* input,
               double* output) {
  for (std::size_t first = 0; first < count; first += kLanes) {
    const Batch batch{first, std::min(kLanes, count - first)};
    std::array<Real, kGustInputs> in{};
    for (std::size_t row = 0; row < kGustInputs; ++row) in[row] = batch.load(input + row * count);

    std::array<Real3, kGustOutputs> sums{};
    sums.fill({all(0), all(0), all(0)});
    for (const GustWave& wave : waves) {
      const Real3 k = spread(wave.wave_vector);
      const Real turns =
          (dot(k, {in[kX], in[kY], in[kZ]}) + all(wave.frequency) * in[kTime] + all(wave.phase)) *
          all(1 / kTwoPi);
      const Real angle = (turns - hn::Round(turns)) * all(kTwoPi);
      const Real kl = in[kLengthW] * all(wave.wavenumber);
      const Real swirl = in[kSigmaSwirl] * amplitude(in[kLengthU] * all(wave.wavenumber));
      const Real roll = in[kSigmaW] * amplitude(kl);
      // The roll's rate of change with height, over the wavenumber. Level flow makes up for it.
      const Real growth =
          roll * in[kLengthWSlope] * (all(2.5) - all(0.5) * kl * kl) / (kl * (all(1) + kl * kl));
      const Real3 crest = spread(wave.swirl) * swirl + spread(wave.roll) * roll;
      const Real3 trough = spread(wave.inflow) * growth;
      const Real sine = sin(angle);
      const Real cosine = cos(angle);
      const Real3 gust = crest * sine + trough * cosine;
      const Real3 slope = (crest * cosine - trough * sine) * all(wave.felt);
      sums[0] = sums[0] + gust;
      sums[1] = sums[1] + gust * all(wave.felt);
      sums[2] = sums[2] + slope * k.x;
      sums[3] = sums[3] + slope * k.y;
      sums[4] = sums[4] + slope * k.z;
    }
    for (std::size_t i = 0; i < kGustOutputs; ++i) batch.store(output + 3 * count * i, sums[i]);
  }
}

}  // namespace wingline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wingline {

HWY_EXPORT(sum_waves);

void sum_gust_waves(const std::vector<GustWave>& waves, std::size_t count, const double* input,
                    double* output) {
  HWY_DYNAMIC_DISPATCH(sum_waves)(waves, count, input, output);
}

DrydenScales dryden_scales(double vertical_sigma, double height) {
  constexpr double kFoot = 0.3048;  // m
  constexpr double kLengthAloft = 1750 * kFoot;
  constexpr double kLowest = 10 * kFoot;
  constexpr double kHighestLow = 1000 * kFoot;
  const double low = std::clamp(height, kLowest, kHighestLow);  // the model's own range
  const double log_q = portable::log(0.177 + 0.000823 * low / kFoot);
  const double aloft = clamp01(height / kHighestLow - 1);

  // The vertical length is the height, eased at each end of that range so that it has no corner.
  double length = height;
  double slope = 1;
  if (height < kLowest) {
    slope = clamp01(height / kLowest);
    length = kLowest * (1 + slope * slope) / 2;
  } else if (height > kHighestLow) {
    const double rise = kLengthAloft / kHighestLow - 1;
    const double left = 1 - aloft;
    length = kHighestLow * (1 + aloft * left * left + rise * aloft * aloft * (3 - 2 * aloft));
    slope = left * (1 - 3 * aloft + 6 * rise * aloft);
  }
  return {vertical_sigma * portable::exp(-0.4 * log_q), vertical_sigma,
          mix(low * portable::exp(-1.2 * log_q), kLengthAloft, aloft), length, slope};
}

double DrydenScales::swirl_sigma() const {
  // Of the two level variances together, the swirl gives 3/2 of its own, the roll 1/2 of the
  // vertical one, and the inflow 25/32 of that times the slope squared, by Dryden's spectrum.
  const double from_rolls = 0.5 + 25.0 / 32 * vertical_length_slope * vertical_length_slope;
  return std::sqrt(
      (2 * horizontal_sigma * horizontal_sigma - from_rolls * vertical_sigma * vertical_sigma) /
      1.5);
}

std::vector<GustWave> gust_waves(std::uint64_t seed) {
  constexpr double kFeltLength = 9;  // m; chosen: eddies much smaller average out over a wing
  constexpr double kEvolution = 1;   // m/s; chosen: the field changes even where nothing moves
  std::vector<GustWave> waves;
  for (std::uint32_t n = 0; n < kGustWaves; ++n) {
    const auto [u, v, w, x] = uniforms(seed, Stream::kGust, n, 0);
    const double k = kLeastWavenumber * portable::exp((n + 0.5) * kGustLogStep);
    // A point on the sphere, and a direction in the plane that touches the sphere there.
    const double y = 2 * u - 1;
    const double r = std::sqrt(1 - y * y);
    const double c = portable::cos(kTwoPi * v);
    const double s = portable::sin(kTwoPi * v);
    const double a = portable::cos(kTwoPi * w);
    const double b = portable::sin(kTwoPi * w);
    waves.push_back({{k * r * c, k * y, k * r * s},
                     {-b * s, 0, b * c},
                     {a * y * c, -a * r, a * y * s},
                     {-a * c, 0, -a * s},
                     k,
                     kTwoPi * x,
                     k * kEvolution,
                     portable::exp(-k * k * kFeltLength * kFeltLength)});
  }
  return waves;
}

}  // namespace wingline
#endif
