#include "sim/scenario/scenario.hpp"

#include <algorithm>
#include <limits>

#include "sim/scenario/document.hpp"
#include "sim/scenario/parts.hpp"

namespace wingline {
namespace {

constexpr std::size_t kMostAircraft = 1000;
constexpr std::size_t kMostWaivers = 10000;
constexpr double kMostStates = 5e7;   // frames x aircraft
constexpr double kMostWindows = 1e6;  // in all paths; the attitude guides take 1 kB for each
constexpr std::int64_t kScenarioVersion = 1;

Site read_site(const Entry& entry) {
  return read_fields(entry.section(field_names<Site>()), Site{}, [](std::string_view name) {
    if (name == "hangar") return Range{};
    return name == "deck_half_extent" || name == "pan_radius" ? Range{500, 50000} : Range{0, 50000};
  });
}

std::vector<Glider> read_aircraft(const Section& root, const std::shared_ptr<const Air>& air,
                                  const std::shared_ptr<const Weather>& weather) {
  Names types;
  if (const toml::table* table = root["airframe"].node().as_table()) {
    for (const auto& item : *table) types.push_back(item.first.str());
  }
  const Section tables = root["airframe"].section(types);
  std::vector<Airframe> airframes;
  for (const auto type : types) airframes.push_back(read_airframe(tables[type]));

  std::vector<Glider> aircraft;
  double windows = 0;
  for (const Entry& item : root.list_of("aircraft", kMostAircraft)) {
    const Section table = item.section({"name", "airframe", "attitude", "window", "keys"});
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
    const Keys keys = read_keys(table["keys"], aircraft);
    windows += (keys.back().time - keys.front().time) / attitude.window;
    if (windows > kMostWindows) {
      item.refuse("takes the paths past their limit of ", kMostWindows, " attitude windows in all");
    }
    aircraft.emplace_back(name, airframe, keys, attitude, air, weather);
  }
  if (aircraft.empty()) {
    throw Error(place_of(root.node().source()), ": the scenario needs at least one [[aircraft]]");
  }
  return aircraft;
}

std::vector<Waiver> read_waivers(const Section& root, std::span<const Glider> aircraft) {
  // Physical limits only: a track that is broken or not repeatable is no liberty.
  const Names checks{"load-factor", "speed", "roll-rate", "energy", "clearance", "separation"};
  std::vector<Waiver> waivers;
  for (const Entry& item : root.list_of("waiver", kMostWaivers)) {
    const Section table = item.section({"check", "body", "during", "reason"});
    const Arc during = table["during"].arc();
    waivers.push_back({std::string(checks[table["check"].choice(checks)]),
                       aircraft[table["body"].choice(names_of(aircraft))].name(), during.from,
                       during.to, table["reason"].text()});
  }
  return waivers;
}

Film build_film(const toml::table& document) {
  const Section root = Entry(document, "")
                           .section({"version", "film", "site", "air", "sky", "light", "grade",
                                     "airframe", "aircraft", "shot", "waiver"});
  if (root["version"].integer(1, 1000) != kScenarioVersion) {
    root["version"].refuse("is newer than this Wingline reads (", kScenarioVersion,
                           "); upgrade it");
  }
  const Section settings = root["film"].section({"title", "seed", "fps"});
  const auto seed = static_cast<std::uint64_t>(
      settings["seed"].integer(0, std::numeric_limits<std::int64_t>::max()));
  const Site site = read_site(root["site"]);
  auto weather = std::make_shared<Weather>(read_weather(root));
  weather->flood_depth = site.flood_depth;
  const auto air = std::make_shared<const Air>(read_air(root["air"]), seed);

  std::vector<Glider> aircraft = read_aircraft(root, air, weather);
  double last_key = 0;
  for (const Glider& glider : aircraft) last_key = std::max(last_key, glider.path().curve().end());
  ShotTable shots = read_shots(root, aircraft, last_key);
  std::vector<Waiver> waivers = read_waivers(root, aircraft);

  Film film{settings["title"].text(),
            seed,
            settings["fps"].number({1, 1000}),
            std::move(shots),
            site,
            weather,
            air,
            std::move(aircraft),
            std::move(waivers),
            text(document, "\n"),
            {}};
  if (static_cast<double>(film.frame_count() * film.aircraft.size()) > kMostStates) {
    throw Error(place_of(document.source()), ": ", film.frame_count(), " frames of ",
                film.aircraft.size(), " aircraft are past the limit of ", kMostStates,
                " poses in a track; lower film.fps or shorten the film");
  }
  return film;
}

}  // namespace

Names names_of(std::span<const Glider> aircraft) {
  Names names;
  for (const Glider& glider : aircraft) names.emplace_back(glider.name());
  return names;
}

Film load_film(const std::string& source, const LoadOptions& options) {
  const toml::table document = resolve_document(source, options);
  Film film = build_film(document);
  film.source = *document.source().path;
  return film;
}

Film rebuild_film(const std::string& scenario, const std::string& name) {
  return build_film(parse_document(scenario, name));
}

}  // namespace wingline
