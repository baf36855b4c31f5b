// When each fix was truly taken. Many loggers take fixes evenly but stamp them from another clock,
// so that the stamps skip, repeat or jitter.
#pragma once

#include "sim/log/run.hpp"

namespace wingline {

/// Sorts fixes by their stamps, and drops each that only says again what was said at its stamp.
void put_in_order(Run& fixes, Tally& tally);

/// A fix's stamp, and the time at which it was taken. Both are in s on the log's clock.
struct Retiming {
  double stamp = 0;
  double time = 0;
};

/// Gives ordered fixes times that rise strictly. A stretch is put on an even clock only if that
/// makes its path smoother than its stamps do. Returns every fix's retiming, or nothing if no stamp
/// has changed.
std::vector<Retiming> repair_clock(Run& fixes, const Grain& grain, Tally& tally);

/// Sorts readings by time. Those that were stamped with the fixes move as the fixes did.
void retime(std::vector<Reading>& readings, const std::vector<Retiming>& clock);

}  // namespace wingline
