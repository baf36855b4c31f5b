// Many loggers write more rows than they have fixes. This finds the rows that say nothing new.
#pragma once

#include "sim/log/run.hpp"

namespace wingline {

/// Drops the rows that only hold the last position while the body moves on, or that lie on straight
/// lines between true fixes. A height that is held on its own becomes NaN.
void drop_resampled(Run& fixes, const Grain& grain, Tally& tally);

/// A logger that has no height yet, or has lost it, often writes zero. Such rows are dropped at the
/// start of a log, and elsewhere their heights become NaN.
void drop_zero_heights(Run& fixes, Tally& tally);

}  // namespace wingline
