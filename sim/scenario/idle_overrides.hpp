#pragma once

#include "sim/scenario/scenario.hpp"

namespace wingline {

/// Throws Error at an override of a key that this film does not heed. A scenario's file may hold
/// such keys, since it gets every default.
void refuse_idle_overrides(const Film& film, const std::vector<Override>& overrides);

}  // namespace wingline
