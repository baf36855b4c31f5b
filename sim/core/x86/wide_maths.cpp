// Compiled once for each instruction set. It includes nothing with inline functions, which the
// linker might share with code that must run on any CPU.
#include "sim/core/wide_maths.hpp"

#include <sleef.h>

#include <cstring>

#if defined(__AVX512F__)
#define WINGLINE_SLEEF(name) Sleef_cinz_##name##d8_u35avx512fnofma
using Register = __m512d;
#elif defined(__AVX__)
#define WINGLINE_SLEEF(name) Sleef_cinz_##name##d4_u35avx
using Register = __m256d;
#else
#define WINGLINE_SLEEF(name) Sleef_cinz_##name##d2_u35sse4
using Register = __m128d;
#endif

namespace wingline::portable {
namespace {

Register load(const double* numbers) {
  Register loaded;
  std::memcpy(&loaded, numbers, sizeof loaded);
  return loaded;
}

void store(Register value, double* numbers) { std::memcpy(numbers, &value, sizeof value); }

}  // namespace

template <std::size_t kCount>
void Wide<kCount>::sin(double* angles) {
  store(WINGLINE_SLEEF(sin)(load(angles)), angles);
}

template <std::size_t kCount>
void Wide<kCount>::cos(double* angles) {
  store(WINGLINE_SLEEF(cos)(load(angles)), angles);
}

template <std::size_t kCount>
void Wide<kCount>::atan2(double* y, const double* x) {
  store(WINGLINE_SLEEF(atan2)(load(y), load(x)), y);
}

template struct Wide<sizeof(Register) / sizeof(double)>;

}  // namespace wingline::portable
