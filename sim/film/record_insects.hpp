#pragma once

#include "sim/film/slices.hpp"
#include "sim/track/sink.hpp"

namespace wingline {

/// Makes "/swarm/insects" and "/farm", and the slice that flies the insects into them a frame at a
/// time.
Slices::Update insect_slice(TrackSink& track, const Film& film);

}  // namespace wingline
