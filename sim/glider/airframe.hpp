#pragma once

#include <string>

#include "sim/core/figure.hpp"
#include "sim/core/outline.hpp"

namespace wingline {

/// A type of sailplane. The kernel needs only its outline and stiffness; the figures are for
/// checks.
struct Airframe {
  std::string name;
  Outline outline;
  double flex_per_g = 0.25;  // m at the tip
  Figures figures;
};

}  // namespace wingline
