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

void sum_waves(const std::vector<GustWave>& waves, std::size_t count, const double* input,
               double* output) {
  for (std::size_t first = 0; first < count; first += kLanes) {
    const Batch batch{first, std::min(kLanes, count - first)};
    std::array<Real, kGustInputs> in{};
    for (std::size_t row = 0; row < kGustInputs; ++row) in[row] = batch.load(input + row * count);

    std::array<Real3, kGustOutputs> sums{};
    sums.fill({all(0), all(0), all(0)});
    for (const GustWave& wave : waves) {
      const Real3 k{all(wave.wave_vector[0]), all(wave.wave_vector[1]), all(wave.wave_vector[2])};
      const Real turns =
          (dot(k, {in[kX], in[kY], in[kZ]}) + all(wave.frequency) * in[kTime] + all(wave.phase)) *
          all(1 / kTwoPi);
      const Real angle = (turns - hn::Round(turns)) * all(kTwoPi);
      const Real horizontal = in[kSigmaU] * amplitude(in[kLengthU] * all(wave.wavenumber));
      const Real vertical = in[kSigmaW] * amplitude(in[kLengthW] * all(wave.wavenumber));
      const Real3 crest{horizontal * all(wave.direction[0]), vertical * all(wave.direction[1]),
                        horizontal * all(wave.direction[2])};
      const Real3 gust = crest * sin(angle);
      const Real3 slope = crest * (cos(angle) * all(wave.felt));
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
  const double low = std::clamp(height, 10 * kFoot, 1000 * kFoot);  // the model's own range
  const double log_q = portable::log(0.177 + 0.000823 * low / kFoot);
  const double aloft = clamp01(height / (1000 * kFoot) - 1);
  return {vertical_sigma * portable::exp(-0.4 * log_q), vertical_sigma,
          mix(low * portable::exp(-1.2 * log_q), kLengthAloft, aloft),
          mix(low, kLengthAloft, aloft)};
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
                     {a * y * c - b * s, -a * r, a * y * s + b * c},
                     k,
                     kTwoPi * x,
                     k * kEvolution,
                     portable::exp(-k * k * kFeltLength * kFeltLength)});
  }
  return waves;
}

}  // namespace wingline
#endif
