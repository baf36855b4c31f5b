#pragma once

#include "sim/air/air.hpp"
#include "sim/core/glider_state.hpp"
#include "sim/glider/airframe.hpp"

namespace wingline {

/// Sets the `buffet_` fields, and no others: how the gusts throw the ship about its route, and how
/// the pilot works against them. Nothing shakes on the ground.
void add_buffet(GliderState& state, const AirSample& air, const Airframe& airframe);

}  // namespace wingline
