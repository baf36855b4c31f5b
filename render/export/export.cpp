#include "render/export/export.hpp"

#include <map>

#include "render/export/formats.hpp"
#include "sim/core/error.hpp"
#include "sim/core/input.hpp"

namespace wingline {

void export_track(const std::filesystem::path& track, const std::filesystem::path& output,
                  std::size_t insects, const ExportProgress& progress) {
  const std::map<std::string, std::function<void(const Source&, Outlet&)>> writers{
      {".glb", [&](const Source& source, Outlet& out) { write_gltf(source, insects, out); }},
      {".czml", write_czml},
      {".acmi", write_acmi},
      {".csv", write_csv}};
  refuse_overwrite(track, output);
  const auto writer = writers.find(lower_case(output.extension().string()));
  if (writer == writers.end()) {
    throw Error(output.string(), ": an export ends in .glb, .czml, .acmi or .csv");
  }
  if (insects > kMostExportedInsects) {
    throw Error(output.string(), ": it may hold ", kMostExportedInsects, " insects, not ", insects);
  }
  const Source source(track, progress);
  // A log's title is its file's name, so this is the table that the track was made from.
  std::string header;
  if (source.track().has("/log/origin") && output.stem() == source.track().header().title &&
      writer->first == ".csv" && std::getline(std::ifstream(output), header) &&
      header.find("velocity east (m/s)") == std::string::npos) {
    throw Error(output.string(), ": this is the log itself; name another file for the export");
  }
  Outlet outlet(output);
  writer->second(source, outlet);
  outlet.commit();
}

}  // namespace wingline
