#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/core/outline.hpp"

namespace wingline {

/// A published or assumed figure, and where it comes from.
struct Figure {
  std::vector<double> values;  // SI; one number, or a list
  std::string source;
  bool assumed = false;
};

/// A type of sailplane. The kernel needs only its outline and stiffness; the figures are for
/// checks.
struct Airframe {
  std::string name;
  Outline outline;
  double flex_per_g = 0.25;  // m at the tip
  std::map<std::string, Figure> figures;
};

}  // namespace wingline
