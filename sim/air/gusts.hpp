// Dryden turbulence as a field: a sum of random, divergence-free waves (Kraichnan 1970) whose
// amplitudes follow the Dryden spectrum. It has no state, so it is a pure function of place and
// time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace wingline {

/// Dryden's intensities and scale lengths at one height.
struct DrydenScales {
  double horizontal_sigma, vertical_sigma;    // m/s
  double horizontal_length, vertical_length;  // m
  double vertical_length_slope;               // its rate of change with height

  /// The intensity of the waves' level part that makes the whole field's `horizontal_sigma`.
  [[nodiscard]] double swirl_sigma() const;
};

/// MIL-F-8785C's low-altitude model below 1000 ft, isotropy above 2000 ft, and a blend between.
DrydenScales dryden_scales(double vertical_sigma, double height);

// Wavelengths run from 10 km down to 4 m, in equal ratios.
inline constexpr std::uint32_t kGustWaves = 64;
inline constexpr double kLeastWavenumber = 6e-4;  // rad/m
inline constexpr double kGustLogStep = 0.123;

struct GustWave {
  std::array<double, 3> wave_vector;  // rad/m
  std::array<double, 3> swirl;        // level, and square to the wave vector
  std::array<double, 3> roll;         // square to both; with the swirl it makes a unit vector
  std::array<double, 3> inflow;       // level; it feeds a roll that grows with height
  double wavenumber;                  // rad/m
  double phase;                       // rad
  double frequency;                   // rad/s
  double felt;                        // the share that is broad enough to move a whole aircraft
};

std::vector<GustWave> gust_waves(std::uint64_t seed);

/// Rows of the kernel's input, each [sample].
enum GustInput {
  kX,
  kY,
  kZ,
  kTime,
  kSigmaSwirl,
  kSigmaW,
  kLengthU,
  kLengthW,
  kLengthWSlope,
  kGustInputs
};

/// Its output is five arrays of [sample, 3]: the gust, its felt part, and that part's rate of
/// change along x, y and z, leaving out the slow change of the scales with height.
inline constexpr std::size_t kGustOutputs = 5;

void sum_gust_waves(const std::vector<GustWave>& waves, std::size_t count, const double* input,
                    double* output);

}  // namespace wingline
