#include "sim/core/simd.hpp"

#include <cstdlib>
#include <mutex>

#include "sim/core/error.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/core/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wingline::HWY_NAMESPACE {
const char* target_name() { return hwy::TargetName(HWY_TARGET); }
}  // namespace wingline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wingline {

HWY_EXPORT(target_name);

void cap_vector_width() {
  static std::once_flag once;
  std::call_once(once, [] {
    const char* variable = std::getenv("WINGLINE_SIMD");
    const std::string cap = variable != nullptr ? variable : "";
    if (cap.empty()) return;
    if (cap != "avx2" && cap != "sse4" && cap != "scalar") {
      throw Error("WINGLINE_SIMD is '", cap, "'; it must be avx2, sse4 or scalar");
    }
    // Wider targets have lower bits.
    const std::int64_t widest = cap == "avx2" ? HWY_AVX2 : cap == "sse4" ? HWY_SSE4 : HWY_EMU128;
    hwy::GetChosenTarget().Update(hwy::SupportedTargets() & ~(widest - 1));
  });
}

std::string vector_target() {
  cap_vector_width();
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace wingline
#endif
