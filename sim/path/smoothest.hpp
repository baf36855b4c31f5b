#pragma once

#include <vector>

namespace wingline {

inline constexpr std::size_t kFewestToSmooth = 5;

/// The series x that lies within `room` of each of `values` and has the least sum of squares of
/// x'''' + w^2 x'', where w is `turn_rates` (rad/s). That is 0 for a steady turn at the rate w,
/// even in a wind, so turns stay round to their ends. Among series that are about as smooth, it
/// keeps to the middle of the room. All four have one length, at least `kFewestToSmooth`.
std::vector<double> smoothest_within(const std::vector<double>& times, std::vector<double> values,
                                     const std::vector<double>& room,
                                     const std::vector<double>& turn_rates);

}  // namespace wingline
