#include <algorithm>
#include <utility>

#include "sim/scenario/parts.hpp"
#include "sim/swallow/colony.hpp"

namespace wingline {
namespace {

constexpr std::size_t kMostBirds = 5000;
constexpr std::size_t kMostCues = 10000;    // in one list
constexpr double kMostBirdSeconds = 1e6;    // birds x the day
constexpr double kLongestDay = 3600;        // s
constexpr double kDayWithoutShots = 60;     // s, at least
constexpr double kShortestDirectLeg = 0.1;  // s

constexpr std::array kBirdFigures{
    FigureKind{"span", "m", {0.05, 1}},
    FigureKind{"shown_wingbeat", "Hz", {0.5, 100}},
    FigureKind{"slowest_wingbeat", "Hz"},
    FigureKind{"fastest_wingbeat", "Hz"},
    FigureKind{"hall_speed", "m/s", {3, 12}},
    FigureKind{"cruise_speed", "m/s", {3, 12}},
    FigureKind{"slowest_flight", "m/s"},
    FigureKind{"top_speed", "m/s"},
    FigureKind{"max_load", "g"},
    FigureKind{"least_turn_radius", "m"},
    FigureKind{"bank_cap", "deg", {1, 85}},
};

/// A beat, and where it was written.
struct Cued {
  Beat beat;
  Entry entry;
};

const Perch& read_perch(const Entry& entry, const Roost& roost) {
  const std::string name = lower_case(entry.text());
  std::map<std::string, std::string> last_of_kind;
  for (const Perch& perch : roost.perches()) {
    if (perch.name == name) return perch;
    const auto space = perch.name.find(' ');
    last_of_kind[perch.name.substr(0, space)] =
        perch.name.substr(space, perch.name.find(' ', space + 1) - space);
  }
  std::string kinds;
  for (const auto& [kind, last] : last_of_kind)
    kinds += text(kinds.empty() ? "" : ", ", kind, " 1 to", last);
  entry.refuse("is '", name, "'; the perches are: ", kinds);
}

Beat read_aim(const Section& cue, const Roost& roost, const Weather& weather, double time) {
  Beat beat;
  if (const auto place = cue.find("place"))
    beat.position = read_landmark(*place, landmarks_of(roost));
  if (!cue.find("place") || cue.find("at")) beat.position += cue["at"].vector({-1e4, 1e4});
  const SkyState sky = weather.at(time);
  beat.position +=
      direction(sky.sun_bearing, sky.sun_elevation) * cue.number_or("sunward", 0, {0, 100});
  if (const auto speed = cue.find("speed")) beat.speed = speed->number({0.5, 100});
  return beat;
}

/// One row may give a bird several beats.
void read_cue(const Section& cue, const Roost& roost, const Weather& weather,
              std::vector<Cued>& beats) {
  constexpr std::array kKeys{"leave", "land", "out", "in", "pass"};  // in the order of Beat::Kind
  const std::size_t first = beats.size();
  for (std::size_t kind = 0; kind < kKeys.size(); ++kind) {
    const auto when = cue.find(kKeys[kind]);
    if (!when) continue;
    const double time = when->number({0, kLongestDay});
    Beat beat = kind == Beat::kAim ? read_aim(cue, roost, weather, time) : Beat{};
    beat.kind = static_cast<Beat::Kind>(kind);
    beat.time = time;
    if (kind == Beat::kLand) beat.perch = &read_perch(cue["perch"], roost);
    beats.push_back({beat, *when});
  }
  if (beats.size() == first) cue.refuse("needs a time: leave, out, in, pass or land");
  for (const auto& [key, needs] : {std::pair{"perch", "land"},
                                   {"at", "pass"},
                                   {"place", "pass"},
                                   {"sunward", "pass"},
                                   {"speed", "pass"}}) {
    if (cue.find(key) && !cue.find(needs)) cue[key].refuse("needs a time to ", needs);
  }
  for (const auto* key : {"heading_deg", "direct"}) {
    if (cue.find(key) && beats.size() > first + 1)
      cue[key].refuse("needs a row with only one time");
  }
  if (const auto heading = cue.find("heading_deg")) {
    if (cue.find("in") || cue.find("out"))
      heading->refuse("is not for the pane, which is crossed square on");
    beats.back().beat.heading = heading->number() * kDegree;
  }
  if (const auto direct = cue.find("direct")) beats.back().beat.direct = direct->flag();
}

/// The least time between two beats.
double least_gap(const Beat& last, const Beat& next) {
  if (next.kind == Beat::kLeave) return kShortestStay;
  if (!next.direct) return kShortestLeg;
  return kShortestDirectLeg + (last.kind == Beat::kAim ? 0 : kLead) +
         (next.kind == Beat::kAim ? 0 : kLead);
}

bool needs_indoors(const Beat& beat, const Hall& hall, bool indoors) {
  if (beat.kind != Beat::kAim) return beat.kind != Beat::kIn;
  return hall.built ? hall.holds(beat.position) : indoors;
}

/// Puts a bird's beats in order, and refuses any that it is in no place to do.
void set_beats(Role& role, std::vector<Cued> cued, const Hall& hall) {
  std::ranges::stable_sort(cued, {}, [](const Cued& each) { return each.beat.time; });
  const Perch* perch = role.home;
  bool indoors = perch != nullptr;
  for (auto& [beat, entry] : cued) {
    const auto refuse = [&, &entry = entry, time = beat.time](const auto&... cause) {
      entry.refuse("cannot be: at ", time, " s ", role.name, " is ", cause...);
    };
    if (beat.kind != Beat::kLeave && perch != nullptr)
      refuse("still on ", perch->name, "; it must leave first");
    if (beat.kind == Beat::kLeave && perch == nullptr) refuse("already on the wing");
    if (needs_indoors(beat, hall, indoors) != indoors)
      refuse(indoors ? "inside; it must go out first" : "outside; it must come in first");
    if (role.beats.empty()) beat.direct = false;
    if (!role.beats.empty() &&
        beat.time < role.beats.back().time + least_gap(role.beats.back(), beat) - kSameInstant) {
      entry.refuse("must be at least ", least_gap(role.beats.back(), beat), " s after what ",
                   role.name, " does at ", role.beats.back().time, " s");
    }
    if (beat.kind == Beat::kLeave) beat.perch = std::exchange(perch, nullptr);
    if (beat.kind == Beat::kLand) perch = beat.perch;
    if (beat.kind == Beat::kIn || beat.kind == Beat::kOut) indoors = !indoors;
    role.beats.push_back(beat);
  }
}

std::vector<Role> read_roles(const Section& colony, const Roost& roost, const Weather& weather) {
  std::vector<Role> roles;
  for (const Entry& item : colony.list_of("birds", kMostBirds)) {
    const Section bird = item.section({"name", "perch"});
    const std::string name = bird["name"].text();
    if (std::ranges::count(roles, name, &Role::name) > 0 || name.starts_with("bird ")) {
      bird["name"].refuse("'", name, "' is taken by an earlier bird, or kept for a generated one");
    }
    roles.push_back({name, bird.find("perch") ? &read_perch(bird["perch"], roost) : nullptr, {}});
  }
  Names names;
  for (const Role& role : roles) names.emplace_back(role.name);

  std::vector<std::vector<Cued>> beats(roles.size());
  if (const auto schedule = colony.find("schedule")) {
    for (const std::string_view list : schedule->keys()) {
      for (const Entry& item : schedule->section(schedule->keys())[list].list(kMostCues)) {
        const Section cue =
            item.section({"bird", "leave", "out", "in", "pass", "land", "perch", "at", "place",
                          "sunward", "heading_deg", "speed", "direct"});
        read_cue(cue, roost, weather, beats[cue["bird"].choice(names)]);
      }
    }
  }
  for (std::size_t i = 0; i < roles.size(); ++i)
    set_beats(roles[i], std::move(beats[i]), roost.hall());
  return roles;
}

}  // namespace

Colony read_colony(const Section& root, const Weather& weather, std::uint64_t seed) {
  const Section table = root["colony"].section({"species", "count", "birds", "schedule"});
  Colony colony{read_roost(root["hall"]), {}, shots_length(root)};
  ColonyPlan plan{read_species(root, table["species"], kBirdFigures),
                  read_roles(table, colony.roost, weather), 0, 0, seed};
  const auto named = std::max<std::int64_t>(std::ssize(plan.roles), 1);
  plan.count = plan.roles.empty() || table.find("count")
                   ? static_cast<std::size_t>(table["count"].integer(named, kMostBirds))
                   : plan.roles.size();
  if (colony.day == 0) {
    colony.day = kDayWithoutShots;
    for (const Role& role : plan.roles) {
      if (!role.beats.empty()) colony.day = std::max(colony.day, role.beats.back().time + 3);
    }
  }
  plan.day = colony.day;
  if (plan.day > kLongestDay + 3 || plan.day * static_cast<double>(plan.count) > kMostBirdSeconds) {
    table.refuse("has ", plan.count, " birds for ", plan.day, " s; the limits are ", kLongestDay,
                 " s, and ", kMostBirdSeconds, " s for all birds together");
  }
  colony.birds = plan_colony(plan, colony.roost);
  return colony;
}

}  // namespace wingline
