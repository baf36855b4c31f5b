// Randomness is addressed, not consumed: a number is a function of seed, stream and place.
#pragma once

#include <array>
#include <cstdint>

namespace wingline {

/// Every user of randomness. The values reach tracks and films, so they never change.
enum class Stream : std::uint32_t {
  kGust = 1,
  kLightning = 2,
  kSound = 3,
  kTexture = 4,
  kBird = 5,
  kRoute = 6,
  kPerch = 7,
  kInsect = 8,
  kFlutter = 9,
};

/// Four independent numbers, uniform in (0, 1).
std::array<double, 4> uniforms(std::uint64_t seed, Stream stream, std::uint32_t id,
                               std::uint64_t index);

/// One owner's numbers in order, for a search that cannot know beforehand how many it needs.
struct Draws {
  std::uint64_t seed;
  Stream stream;
  std::uint32_t id;
  std::uint64_t index = 0;

  std::array<double, 4> next() { return uniforms(seed, stream, id, index++); }
};

}  // namespace wingline
