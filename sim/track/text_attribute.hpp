// Text attributes lie in HDF5's global heap, the one part of a track with no checksum of its own.
// HDF5 trusts that heap, and a flipped bit there can crash it, so they are read here.
#pragma once

#include <string>

#include "sim/track/hdf5.hpp"
#include "sim/track/header.hpp"

namespace wingline::hdf5 {

/// Throws Error, starting with `place`, if it is damaged or is not text of variable length.
std::string read_text(hid_t file, hid_t attribute, const std::string& place);

/// The CRC-32 of a header's texts, one after another.
std::int64_t text_checksum(const TrackHeader& header);

}  // namespace wingline::hdf5
