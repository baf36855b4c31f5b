// Shots for a film whose author gives none.
#pragma once

#include "sim/core/hall.hpp"
#include "sim/film/shots.hpp"

namespace wingline {

/// Chase, wing, orbit and overview, of each aircraft in turn.
std::vector<Shot> cover_flight(const Cast& cast, Arc during);

/// Follows the first bird or swarm.
std::vector<Shot> cover_creature(const Cast& cast, double seconds);

/// Looks down the hall at its window.
std::vector<Shot> cover_hall(const Hall& hall, double seconds);

}  // namespace wingline
