#pragma once

#include <cstdint>
#include <string>

namespace wingline {

inline constexpr const char* kTrackFormat = "wingline-track";
inline constexpr std::int64_t kTrackVersion = 1;

/// A track's root attributes, beside its format and version.
struct TrackHeader {
  std::string title;
  double fps = 0;
  std::uint64_t seed = 0;
  std::string scenario;
  std::string start_time;  // ISO 8601 UTC of time 0; empty unless it is of a dated log
};

}  // namespace wingline
