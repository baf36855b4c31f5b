#pragma once

#include "sim/film/slices.hpp"
#include "sim/track/sink.hpp"

namespace wingline {

/// Makes "/swarm/insects" and "/farm", and the slice that flies the insects into them a frame at a
/// time. `pause` is called between steps, and may throw.
Slices::Update insect_slice(TrackSink& track, const Film& film, const std::function<void()>& pause);

}  // namespace wingline
