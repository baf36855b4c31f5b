#pragma once

#include <cstddef>

namespace wingline::portable {

/// The functions of maths.hpp on `kCount` numbers at once, in place, with the same bits. On x86-64
/// there are 2, 4 and 8, for SSE4, AVX and AVX-512. The numbers go by address because Clang passes
/// a vector by the rules of the whole file's instruction set, not of the function's.
template <std::size_t kCount>
struct Wide {
  static void sin(double* angles);
  static void cos(double* angles);
  static void atan2(double* y, const double* x);
};

}  // namespace wingline::portable
