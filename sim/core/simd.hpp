#pragma once

#include <string>

namespace wingline {

/// Applies WINGLINE_SIMD (avx2, sse4 or scalar), once. Call it before dispatching vector code.
/// Throws Error on any other value.
void cap_vector_width();

/// The name of the instruction set that vector code runs on.
std::string vector_target();

}  // namespace wingline
