#pragma once

#include <filesystem>
#include <functional>

namespace wingline {

inline constexpr std::size_t kMostExportedInsects = 20'000;

/// Told how many frames are done, and how many there are.
using ExportProgress = std::function<void(std::size_t, std::size_t)>;

/// Streams a track into a .glb, .czml, .acmi or .csv file, which takes its name only when whole. A
/// .glb holds up to `insects` of a swarm's. Throws
/// Error at any other ending, at a damaged track, or if the file cannot be written.
void export_track(const std::filesystem::path& track, const std::filesystem::path& output,
                  std::size_t insects, const ExportProgress& progress = {});

}  // namespace wingline
