#include "sim/scenario/scenario.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/film/coverage.hpp"
#include "sim/log/stored.hpp"
#include "sim/scenario/document.hpp"
#include "sim/scenario/idle_overrides.hpp"
#include "sim/scenario/parts.hpp"

namespace wingline {
namespace {

constexpr std::size_t kMostWaivers = 10000;
constexpr double kMostStates = 5e7;         // frames x bodies
constexpr double kMostInsectStates = 2e10;  // frames x insects: 120 GB
constexpr std::int64_t kScenarioVersion = 1;
constexpr double kLongestEmptyOpening = 10;  // s; chosen: a later first key is a clock that is late

Site read_site(const Entry& entry) {
  return read_fields(entry.section(field_names<Site>()), Site{}, [](std::string_view name) {
    if (name == "hangar") return Range{};
    return name == "deck_half_extent" || name == "pan_radius" ? Range{500, 50000} : Range{0, 50000};
  });
}

/// What a log knows of its own place and date wins.
Earth read_earth(const Entry& entry, const Survey* survey) {
  const Section table = entry.section({"latitude_deg", "longitude_deg", "altitude", "start_time"});
  Earth earth{table["latitude_deg"].number({-90, 90}), table["longitude_deg"].number({-180, 180}),
              table["altitude"].number({-500, 9000}), table["start_time"].instant()};
  if (survey != nullptr && survey->log.dated) earth.epoch = survey->start;
  if (survey == nullptr || !survey->map.geodetic()) return earth;
  const Whereabouts origin = survey->map.locate(Vec3::Zero());
  return {origin.latitude, origin.longitude, 0, earth.epoch};
}

std::vector<Waiver> read_waivers(const Section& root, const Names& bodies) {
  // Physical limits only: a track that is broken or not repeatable is no liberty.
  const Names checks{"load-factor", "speed",     "roll-rate",   "airflow",     "ground-roll",
                     "energy",      "clearance", "separation",  "turn-radius", "wingbeat",
                     "density",     "spacing",   "acceleration"};
  std::vector<Waiver> waivers;
  for (const Entry& item : root.list_of("waiver", kMostWaivers)) {
    const Section table = item.section({"check", "body", "during", "reason"});
    const Arc during = table.find("during") ? table["during"].arc() : Arc{0, kLongestFilm};
    const auto body = table.find("body");
    waivers.push_back({std::string(checks[table["check"].choice(checks)]),
                       std::string(body ? bodies[body->choice(bodies)] : ""), during.from,
                       during.to, table["reason"].text()});
  }
  return waivers;
}

/// Refuses a scenario with no bodies or with two kinds, and a set that its bodies do not fly in.
void check_kind(const Section& root, bool logged) {
  const bool aircraft = !root.list_of("aircraft", kMostWaivers).empty();
  const bool swarm = !root.list_of("swarm", kMostWaivers).empty();
  const auto colony = root.find("colony");
  if (root.find("log") && !logged)
    root["log"].refuse("is set with --set, on a log that is the SOURCE");
  if (logged && (aircraft || swarm || colony)) root["log"].refuse("cannot share a film");
  if (colony && (aircraft || swarm)) colony->refuse("cannot share a film with aircraft or a swarm");
  if (swarm && aircraft) root["swarm"].refuse("cannot share a film with aircraft");
  if (!colony && root.find("hall")) root["hall"].refuse("needs a [colony] to live in it");
  for (const auto* key : {"farm", "pilot", "insects"}) {
    if (!swarm && root.find(key)) root[key].refuse("needs a [[swarm]]");
  }
  if (!aircraft && !colony && !swarm && !logged) {
    throw Error(place_of(root.node().source()),
                ": the scenario needs at least one [[aircraft]], a [colony] or a [[swarm]]");
  }
}

std::vector<Shot> cover(const Cast& cast, const std::optional<Roost>& roost, Arc during) {
  if (!cast.aircraft.empty()) return cover_flight(cast, during);
  return roost && roost->hall().built ? cover_hall(roost->hall(), during.to)
                                      : cover_creature(cast, during.to);
}

/// When a film of keyed aircraft starts, s. A track of format 1 has no `start` in its scenario.
double read_start(const Section& settings, const Cast& cast, bool directed, double last_key) {
  const auto start = settings.find("start");
  if (!start) return 0;
  if (start->node().value<std::string>() != "auto") {
    if (cast.key_lists.empty()) start->refuse("can be set only for aircraft that fly by keys");
    const double time = start->number(kFilmTime);
    if (time >= last_key) start->refuse("must come before the last key, at ", last_key, " s");
    return time;
  }
  double first_key = cast.key_lists.empty() ? 0 : last_key;
  for (const KeyList& keys : cast.key_lists) first_key = std::min(first_key, keys.times.front());
  return !directed && first_key > kLongestEmptyOpening ? first_key : 0;
}

void check_size(const Film& film, const std::string& place) {
  if (static_cast<double>(film.frame_count() * film.names().size()) > kMostStates) {
    throw Error(place, ": ", film.frame_count(), " frames of ", film.names().size(), " ",
                film.kind(), " are past the limit of ", kMostStates,
                " poses in a track; lower film.fps or shorten the film");
  }
  double insects = 0;
  for (const Swarm& swarm : film.swarms) insects += static_cast<double>(swarm.plan().count);
  if (static_cast<double>(film.frame_count()) * insects > kMostInsectStates) {
    throw Error(place, ": ", film.frame_count(), " frames of ", insects,
                " insects are past the limit of ", kMostInsectStates, " positions in a track");
  }
}

Film build_film(const toml::table& document, std::optional<Log> log = std::nullopt) {
  const Section root =
      Entry(document, "").section({"version", "film",   "earth", "site",     "air",
                                   "sky",     "light",  "grade", "airframe", "aircraft",
                                   "species", "colony", "hall",  "swarm",    "pilot",
                                   "insects", "farm",   "log",   "shot",     "waiver"});
  if (root["version"].integer(1, 1000) != kScenarioVersion) {
    root["version"].refuse("is newer than this Wingline reads (", kScenarioVersion,
                           "); upgrade it");
  }
  const Section settings = root["film"].section({"title", "seed", "fps", "start"});
  const auto seed = static_cast<std::uint64_t>(
      settings["seed"].integer(0, std::numeric_limits<std::int64_t>::max()));
  const Site site = read_site(root["site"]);
  auto weather = std::make_shared<Weather>(read_weather(root));
  weather->flood_depth = site.flood_depth;
  const auto air = std::make_shared<const Air>(read_air(root["air"]), seed);

  check_kind(root, log.has_value());
  Cast cast;
  std::optional<Roost> roost;
  double flown = 0;  // s
  std::shared_ptr<const Survey> survey;
  const bool own_rate = log && settings["fps"].node().value<std::string>() == "auto";
  if (log) {
    Logged logged = read_logged(root, std::move(*log), air, weather);
    cast = std::move(logged.cast);
    survey = std::move(logged.survey);
    flown = survey->duration + 2 * kSameInstant;  // so that a frame on the last fix is in the film
  } else if (root.find("colony")) {
    Colony colony = read_colony(root, *weather, seed);
    cast.birds = std::move(colony.birds);
    roost = std::move(colony.roost);
    flown = colony.day;
  } else if (root.find("farm")) {
    Swarms read = read_swarms(root, air->settings().wind, seed);
    cast.swarms = std::move(read.swarms);
    flown = read.seconds;
  } else {
    cast = read_aircraft(root, air, weather);
    for (const Glider& glider : cast.aircraft) flown = std::max(flown, glider.path().curve().end());
  }
  std::vector<Shot> shots = read_shots(root, cast, roost ? landmarks_of(*roost) : Landmarks{});
  const double fps = own_rate ? survey->fps : settings["fps"].number({1, 1000});
  const double first_frame =
      std::floor((read_start(settings, cast, !shots.empty(), flown) + kSameInstant) * fps);
  if (shots.empty()) shots = cover(cast, roost, {first_frame / fps, flown});
  std::vector<Waiver> waivers = read_waivers(root, cast.names());

  Film film{std::move(cast),
            settings["title"].text(),
            seed,
            fps,
            static_cast<std::size_t>(first_frame),
            ShotTable(std::move(shots), first_frame / fps),
            site,
            read_earth(root["earth"], survey.get()),
            weather,
            air,
            std::move(roost),
            survey,
            std::move(waivers),
            text(document, "\n"),
            {}};
  check_size(film, place_of(document.source()));
  return film;
}

}  // namespace

Film load_film(const std::string& source, const LoadOptions& options) {
  if (std::optional<Log> log = read_log(source)) return load_film(std::move(*log), options);
  const toml::table document = resolve_document(source, options);
  Film film = build_film(document);
  film.source = *document.source().path;
  refuse_idle_overrides(film, options.overrides);
  return film;
}

Film load_film(Log log, const LoadOptions& options) {
  const std::filesystem::path source = log.source;
  const toml::value<std::string> title(legible(source.stem().string()));
  // A calm that the user gives looks like the default, so the scenario says which it is.
  const bool wind_given = std::ranges::any_of(
      options.overrides, [](const Override& change) { return change.key.starts_with("air.wind"); });
  toml::table document = parse_document(
      text("[log]\n", wind_given ? "wind_given = true\n" : "", "[film]\ntitle = ", title),
      log.source);
  Film film = build_film(complete_document(std::move(document), {}, options), std::move(log));
  film.source = source;
  refuse_idle_overrides(film, options.overrides);
  return film;
}

Film rebuild_film(const TrackReader& track) {
  const std::string name = track.path().string() + ": its scenario";
  return rebuild_film(track.header().scenario, name, stored_log(track));
}

Film rebuild_film(const std::string& scenario, const std::string& name, std::optional<Log> log) {
  return build_film(parse_document(scenario, name), std::move(log));
}

}  // namespace wingline
