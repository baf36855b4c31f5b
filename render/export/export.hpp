#pragma once

#include <filesystem>
#include <functional>

namespace wingline {

inline constexpr std::size_t kMostExportedInsects = 20'000;

/// Streams a track into a .glb, .czml, .acmi or .csv file, which takes its name only when whole. A
/// .glb holds up to `insects` of a swarm's. `progress` is told how many frames are done. Throws
/// Error at any other ending, at a damaged track, or if the file cannot be written.
void export_track(const std::filesystem::path& track, const std::filesystem::path& output,
                  std::size_t insects, const std::function<void(std::size_t)>& progress = {});

}  // namespace wingline
