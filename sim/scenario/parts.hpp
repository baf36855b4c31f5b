// The readers of a scenario's tables.
#pragma once

#include <map>

#include "sim/film/film.hpp"
#include "sim/scenario/section.hpp"

namespace wingline {

/// From [air].
AirSettings read_air(const Entry& entry);

/// From [sky], [light] and [grade].
Weather read_weather(const Section& root);

/// A figure that an airframe or a species may give.
struct FigureKind {
  std::string_view name;
  std::string_view unit;  // a speed may also be given in km/h or kt
  Range range = kPositive;
  bool list = false;
};

/// A table of a name and any of these figures.
Section figure_table(const Entry& entry, std::span<const FigureKind> kinds);
Figures read_figures(const Section& table, std::span<const FigureKind> kinds);

/// From one table of [airframe].
Airframe read_airframe(const Entry& entry);

/// The table of [species] that `name` names. It must have every figure.
std::shared_ptr<const Species> read_species(const Section& root, const Entry& name,
                                            std::span<const FigureKind> kinds);

/// From an aircraft's `keys` and `rounding`. It may fly in formation on any aircraft of `earlier`.
std::pair<Keys, KeyList> read_keys(const Section& aircraft, const Cast& earlier);

/// From [[aircraft]] and [airframe].
Cast read_aircraft(const Section& root, const std::shared_ptr<const Air>& air,
                   const std::shared_ptr<const Weather>& weather);

struct Logged {
  Cast cast;
  std::shared_ptr<const Survey> survey;
};

/// From [log] and [airframe]. It lifts the weather's cloud clear of the flight.
Logged read_logged(const Section& root, Log log, const std::shared_ptr<const Air>& air,
                   const std::shared_ptr<Weather>& weather);

/// Places that have names.
using Landmarks = std::map<std::string, Vec3>;
Landmarks landmarks_of(const Roost& roost);
Vec3 read_landmark(const Entry& entry, const Landmarks& landmarks);

/// From [hall].
Roost read_roost(const Entry& entry);

struct Colony {
  Roost roost;
  std::vector<Swallow> birds;
  double day;  // s
};

/// From [colony] and [hall].
Colony read_colony(const Section& root, const Weather& weather, std::uint64_t seed);

struct Swarms {
  std::vector<Swarm> swarms;
  double seconds;
};

/// From [[swarm]], [pilot], [insects] and [farm].
Swarms read_swarms(const Section& root, const Vec3& wind, std::uint64_t seed);

/// The seconds of all [[shot]] together; 0 if there are none.
double shots_length(const Section& root);

/// From [[shot]].
std::vector<Shot> read_shots(const Section& root, const Cast& cast, const Landmarks& landmarks);

}  // namespace wingline
