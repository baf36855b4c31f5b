#include "sim/core/random.hpp"

#include <Random123/philox.h>

namespace wingline {

std::array<double, 4> uniforms(std::uint64_t seed, Stream stream, std::uint32_t id,
                               std::uint64_t index) {
  const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
  const auto bits =
      r123::Philox4x32{}({{static_cast<std::uint32_t>(stream), id, low(index), low(index >> 32)}},
                         {{low(seed), low(seed >> 32)}});
  const auto unit = [](std::uint32_t x) { return (x + 0.5) * 0x1p-32; };
  return {unit(bits[0]), unit(bits[1]), unit(bits[2]), unit(bits[3])};
}

}  // namespace wingline
