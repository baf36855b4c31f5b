// Which of a body's fixes to believe, and where its record breaks.
#pragma once

#include <span>

#include "sim/log/map.hpp"

namespace wingline {

/// Fixes in order of time, with no more than two missing in a row.
using Run = std::vector<Charted>;

/// Sorts fixes by time, and keeps the first at each.
void put_in_order(std::vector<Fix>& fixes, Tally& tally);

/// Drops spikes and strays from ordered fixes, and parts the rest at gaps and leaps.
std::vector<Run> sift(Run fixes, Tally& tally);

/// The middle value; 0 if there is none.
double median(std::vector<double> values);

}  // namespace wingline
