// How a track of an older format is made to read as one of today's. The file is never changed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/track/storage.hpp"

namespace wingline {

class TrackReader;

/// A dataset that an older format lacks, with the same default at every place.
struct DefaultDataset {
  Storage storage;
  std::string units;
  std::vector<std::size_t> shape;
  std::vector<double> value;  // the components of one value; none for text, which is empty
};

/// By path, every dataset that has been added since this track's format.
std::map<std::string, DefaultDataset> datasets_added_since(const TrackReader& track);

}  // namespace wingline
