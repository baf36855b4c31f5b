// The readers of a scenario's tables, one source file each.
#pragma once

#include "sim/film/film.hpp"
#include "sim/scenario/section.hpp"

namespace wingline {

/// From [air].
AirSettings read_air(const Entry& entry);

/// From [sky], [light] and [grade].
Weather read_weather(const Section& root);

/// From one table of [airframe].
Airframe read_airframe(const Entry& entry);

/// From an aircraft's `keys`. It may fly in formation on any of `earlier`.
Keys read_keys(const Entry& entry, std::span<const Glider> earlier);

/// From [[shot]]; or, if there is none, one shot that chases the first aircraft for `duration`.
ShotTable read_shots(const Section& root, std::span<const Glider> aircraft, double duration);

Names names_of(std::span<const Glider> aircraft);

}  // namespace wingline
