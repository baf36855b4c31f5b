#include "render/output/sound.hpp"

#include <tbb/parallel_for.h>

#include <cmath>

#include "sim/core/random.hpp"

namespace wingline {
namespace {

// Levels and pitches are chosen, not taken from recordings.
constexpr double kThunderLength = 9;  // s

/// Smooth noise from -1 to 1 with `rate` new values a second. It has no state, unlike a filter.
double noise(double time, double rate, std::size_t voice) {
  static const std::vector<float> kValues = [] {
    std::vector<float> values;
    for (std::uint64_t i = 0; i < (1U << 17); ++i) {
      for (const double u : uniforms(0, Stream::kSound, 0, i))
        values.push_back(static_cast<float>(2 * u - 1));
    }
    return values;
  }();
  const double place = time * rate;
  const auto index = static_cast<std::size_t>(place);
  const auto value = [&](std::size_t i) {
    return double{kValues[(i + voice * 40503) % (1U << 19)]};
  };
  return mix(value(index), value(index + 1), ramp(place - static_cast<double>(index), 0, 1));
}

struct Thunder {
  double arrival;  // s
  double loudness;
  double nearness;  // 0 to 1; air soaks up the high notes of a distant strike
  double right;     // -1 to 1
  std::size_t voice;

  [[nodiscard]] double at(double time, std::size_t ear) const {
    const double age = time - arrival;
    if (age < 0 || age > kThunderLength) return 0;
    const std::size_t own = voice + ear;
    const double crack =
        nearness * std::exp(-age * 7) * (0.5 * noise(age, 5200, own) + noise(age, 1300, own + 2));
    // The far parts of the channel arrive later, in peals.
    const double peals =
        mix(1.0, 0.6 + 0.4 * noise(age, 2.3, voice) + 0.25 * noise(age, 9, voice + 3),
            clamp01(age * 3));
    const double rumble = noise(age, 61, voice) + 0.8 * noise(age, 147, voice + 5) +
                          (0.25 + 0.5 * nearness) * std::exp(-age * 0.6) * noise(age, 390, own + 7);
    const double envelope = ramp(age, 0, 0.004) * std::exp(-age * 0.42) *
                            (1 - ramp(age, 0.6 * kThunderLength, kThunderLength));
    return loudness * envelope * (crack + 0.6 * peals * rumble) *
           (1 + 0.3 * right * (ear == 0 ? -1 : 1));
  }
};

std::vector<Thunder> thunders(const Stage& stage, double from, double until) {
  std::vector<Thunder> heard;
  for (std::size_t i = 0; i < stage.strikes().size(); ++i) {
    Strike strike = stage.strikes()[i];
    strike.time -= stage.track().time_of(0);
    const double frame = std::ceil(strike.time * stage.fps() - 1e-6);
    if (strike.time > until || frame < 0 || frame >= static_cast<double>(stage.frame_count()))
      continue;
    const CameraState camera = stage.camera(static_cast<std::size_t>(frame));
    const Vec3 offset = camera.orientation.conjugate() * (strike.position - camera.position);
    const double distance = offset.norm();
    const double arrival = strike.time + distance / kSpeedOfSound;
    if (arrival + kThunderLength < from) continue;
    heard.push_back({arrival, strike.energy * 1100 / (distance + 1100), std::exp(-distance / 1300),
                     -offset.normalized().x(), 16 * (i + 2)});
  }
  return heard;
}

/// The loudness of the wind and of the rain.
Eigen::Array2d bed_levels(const SkyState& sky, double camera_speed) {
  return {0.012 + 0.03 * sky.storm * (1 - sky.clear) + 0.0007 * std::min(camera_speed, 80.0),
          0.022 * sky.rain};
}

double bed(double time, const Eigen::Array2d& levels, std::size_t ear) {
  const double swell = 0.75 + 0.25 * noise(time, 0.45, 2) + 0.12 * noise(time, 1.7, 3);
  const double wind = noise(time, 173, 4 + ear) + 0.7 * swell * noise(time, 520, 6 + ear) +
                      0.3 * swell * swell * noise(time, 1490, 8 + ear);
  const double patter = noise(time, 240, 10 + ear);
  const double rain =
      noise(time, 15013, 12 + ear) * (0.6 + patter * patter) + 0.5 * noise(time, 4409, 14 + ear);
  return levels[0] * swell * wind + levels[1] * rain;
}

}  // namespace

std::vector<float> soundtrack(const Stage& stage, std::size_t first, std::size_t count) {
  const auto sample_of = [&](std::size_t frame) {
    return static_cast<std::size_t>(
        std::ceil(static_cast<double>(frame) * kSampleRate / stage.fps()));
  };
  // One frame past the run, where there is one, so that levels glide into the next run.
  const std::size_t known = std::min(count + 1, stage.frame_count() - first);
  const std::vector<SkyState> sky = stage.sky(first, known);
  std::vector<Eigen::Array2d> levels;
  for (std::size_t i = 0; i < known; ++i)
    levels.push_back(bed_levels(sky[i], stage.camera_velocity(first + i).norm()));
  levels.push_back(levels.back());
  const std::vector<Thunder> heard = thunders(stage, static_cast<double>(first) / stage.fps(),
                                              static_cast<double>(first + count) / stage.fps());

  std::vector<float> samples(2 * (sample_of(first + count) - sample_of(first)));
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    for (std::size_t sample = sample_of(first + i); sample < sample_of(first + i + 1); ++sample) {
      const double time = static_cast<double>(sample) / kSampleRate;
      const Eigen::Array2d level =
          mix(levels[i], levels[i + 1], time * stage.fps() - static_cast<double>(first + i));
      for (std::size_t ear = 0; ear < 2; ++ear) {
        double sum = bed(time, level, ear);
        for (const Thunder& thunder : heard) sum += thunder.at(time, ear);
        samples[2 * (sample - sample_of(first)) + ear] =
            static_cast<float>(0.89 * sum / std::sqrt(1 + sum * sum));
      }
    }
  });
  return samples;
}

}  // namespace wingline
