// Which parts of a smoothed path its fixes bear out.
#pragma once

#include "sim/log/smooth.hpp"

namespace wingline {

/// What the smoother made of one fix.
struct FixVerdict {
  bool spike = false;
  bool leaps = false;  // from the fix before
  double miss = 0;     // of the path, as a share of the furthest that noise explains
};

/// Adds one run's knots to `smoothed`, parted where its position steps or its spline leaves the
/// fixes. Notes what they do not resolve, and counts the fixes.
void add_trusted(Knots knots, std::vector<FixVerdict> verdicts, const Scales& scales,
                 Smoothed& smoothed, Tally& tally);

}  // namespace wingline
