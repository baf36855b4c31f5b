#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wingline {

inline constexpr const char* kTrackFormat = "wingline-track";
inline constexpr std::int64_t kTrackVersion = 2;

/// It goes up by one in each release that flies some scenario or log to other bits than the last.
inline constexpr std::int64_t kModelsRelease = 2;

/// What a track says of itself, beside its datasets.
struct TrackHeader {
  std::string title;
  double fps = 0;
  std::uint64_t seed = 0;
  std::string scenario;
  std::string start_time;        // ISO 8601 UTC of time 0; empty unless it is of a dated log
  std::int64_t first_frame = 0;  // row i of the track is at (first_frame + i) / fps seconds
  std::vector<std::string> log_checksums;  // of those of its logs that Wingline exported
  std::int64_t models = kModelsRelease;
  std::int64_t version = kTrackVersion;
};

}  // namespace wingline
