#include <algorithm>

#include "sim/core/interrupt.hpp"
#include "sim/scenario/parts.hpp"

namespace wingline {
namespace {

constexpr std::size_t kMostAircraft = 1000;
constexpr double kMostWindows = 1e6;  // in all paths; the attitude guides take 1 kB for each

}  // namespace

Cast read_aircraft(const Section& root, const std::shared_ptr<const Air>& air,
                   const std::shared_ptr<const Weather>& weather) {
  const Names types = root["airframe"].keys();
  const Section tables = root["airframe"].section(types);
  std::vector<Airframe> airframes;
  for (const auto type : types) airframes.push_back(read_airframe(tables[type]));

  Cast cast;
  std::vector<Glider>& aircraft = cast.aircraft;
  double windows = 0;
  for (const Entry& item : root.list_of("aircraft", kMostAircraft)) {
    allow_interrupt();
    const Section table =
        item.section({"name", "airframe", "attitude", "window", "rounding", "keys"});
    const std::string name = table["name"].text();
    if (std::any_of(aircraft.begin(), aircraft.end(),
                    [&](const Glider& other) { return other.name() == name; })) {
      table["name"].refuse("'", name, "' is taken by an earlier aircraft");
    }
    AttitudeSettings attitude;
    attitude.wind = air->settings().wind;
    attitude.window = table.number_or("window", attitude.window, {0.1, 10});
    if (const auto model = table.find("attitude")) {
      attitude.model = static_cast<AttitudeModel>(model->choice({"lift", "coordinated"}));
    }
    const Airframe& airframe = airframes[table["airframe"].choice(types)];
    auto [keys, list] = read_keys(table, cast);
    cast.key_lists.push_back(std::move(list));
    windows += (keys.back().time - keys.front().time) / attitude.window;
    if (windows > kMostWindows) {
      item.refuse("takes the paths past their limit of ", kMostWindows, " attitude windows in all");
    }
    aircraft.emplace_back(name, airframe, keys, attitude, air, weather);
  }
  return cast;
}

}  // namespace wingline
