#include "sim/track/migration.hpp"

#include "sim/core/bird_state.hpp"
#include "sim/core/earth.hpp"
#include "sim/core/film_state.hpp"
#include "sim/core/glider_state.hpp"
#include "sim/core/hall.hpp"
#include "sim/core/log_state.hpp"
#include "sim/core/outline.hpp"
#include "sim/core/palette.hpp"
#include "sim/core/swarm_state.hpp"
#include "sim/track/reader.hpp"

namespace wingline {
namespace {

class Migration {
 public:
  explicit Migration(const TrackReader& track) : track_(track) {}

  /// If the track has this table, gives it the newer fields, over the axes of its first.
  template <class Record>
  void table(const std::string& group) {
    const auto first = std::get<0>(Record::fields());
    if (!track_.has(group + "/" + first.name)) return;
    std::vector<std::size_t> axes = track_.shape(group + "/" + first.name);
    using First = ValueOf<decltype(first)>;
    if (kWidth<First> != 1 && !axes.empty()) axes.pop_back();
    for_each_field<Record>([&](const auto& field) {
      using T = ValueOf<decltype(field)>;
      if (field.since <= track_.header().version) return;
      DefaultDataset& added = datasets[group + "/" + field.name];
      added = {kStorageOf<T>, field.units, axes, std::vector<double>(kWidth<T>)};
      if (kWidth<T> != 1) added.shape.push_back(kWidth<T>);
      flatten(Record{}.*field.member, added.value.data());
    });
  }

  /// Empty texts over an axis, if the track has that axis.
  void texts(int since, const std::string& path, const std::string& axis) {
    if (since <= track_.header().version || !track_.has(axis)) return;
    datasets[path] = {Storage::kText, "1", track_.shape(axis), {}};
  }

  /// One number throughout, in the shape of another dataset, if the track has that one.
  void constant(int since, const std::string& path, const char* units, const std::string& like,
                double value) {
    if (since <= track_.header().version || !track_.has(like)) return;
    datasets[path] = {Storage::kReal, units, track_.shape(like), {value}};
  }

  std::map<std::string, DefaultDataset> datasets;

 private:
  const TrackReader& track_;
};

}  // namespace

std::map<std::string, DefaultDataset> datasets_added_since(const TrackReader& track) {
  Migration migration(track);
  for (const std::string kind : {"/aircraft", "/birds", "/swarm"}) {
    migration.texts(2, kind + "/type", kind + "/name");
  }
  migration.table<GliderState>("/aircraft");
  migration.table<Outline>("/aircraft/outline");
  migration.table<Fidelity>("/aircraft/fidelity");
  constexpr double kUnknownWind = 7;  // m/s
  if (track.has("/log/origin"))
    migration.constant(2, "/aircraft/wind_uncertainty", "m/s", "/aircraft/speed", kUnknownWind);
  migration.table<Tally>("/log/tally");
  migration.table<Sortie>("/log/flights");
  migration.table<Climb>("/log/thermals");
  migration.table<BirdState>("/birds");
  migration.table<Hall>("/hall");
  migration.table<SwarmState>("/swarm");
  migration.table<Farm>("/farm");
  migration.table<CameraState>("/camera");
  migration.table<Grade>("/camera/grade");
  migration.table<SkyState>("/sky");
  migration.table<Light>("/sky/light");
  migration.table<Site>("/site");
  migration.table<Earth>("/earth");
  return std::move(migration.datasets);
}

}  // namespace wingline
