#include "sim/scenario/idle_overrides.hpp"

#include "sim/core/error.hpp"

namespace wingline {
namespace {

/// Keys that a film does not heed, if `holds`. A star stands for any one part of a key.
struct Rule {
  bool holds;
  std::vector<std::string_view> keys;
  std::string_view reason;
};

/// Whether a dotted key is `pattern`, or lies inside it.
bool matches(std::string_view key, std::string_view pattern) {
  const auto take = [](std::string_view& dotted) {
    const std::string_view part = dotted.substr(0, dotted.find('.'));
    dotted.remove_prefix(std::min(part.size() + 1, dotted.size()));
    return part;
  };
  while (!pattern.empty()) {
    const std::string_view part = take(key);
    if (const std::string_view wanted = take(pattern); part != wanted && wanted != "*")
      return false;
  }
  return true;
}

}  // namespace

void refuse_idle_overrides(const Film& film, const std::vector<Override>& overrides) {
  const std::string kind = film.kind();
  const Survey* log = film.survey.get();
  const std::vector<Rule> rules{
      {kind == "birds", {"air"}, "birds fly in still air"},
      {kind == "swarm",
       {"air.turbulence", "air.squall", "air.thermal", "air.draft", "air.unmapped_lift",
        "air.unmapped_sink"},
       "of the air, a swarm heeds only the wind"},
      {kind != "aircraft", {"site", "airframe", "shot.*.trail"}, "only a film of aircraft uses it"},
      {kind != "aircraft",
       {"sky.deck", "sky.rain", "sky.flood", "sky.rainbow"},
       "the hall and the farm have no cloud deck, rain or flood"},
      {kind == "aircraft", {"species"}, "the film has no birds and no swarm"},
      {kind == "aircraft", {"shot.*.aperture"}, "films of aircraft are always sharp"},
      {log != nullptr,
       {"air.thermal", "air.draft", "air.unmapped_lift", "air.unmapped_sink"},
       "a log's rising and sinking air is not simulated or judged"},
      {log != nullptr && log->log.geodetic,
       {"earth.latitude_deg", "earth.longitude_deg", "earth.altitude"},
       "the log gives its own place"},
      {log != nullptr && log->log.dated, {"earth.start_time"}, "the log gives its own date"},
  };
  for (const Override& change : overrides) {
    for (const Rule& rule : rules) {
      const auto covers = [&](std::string_view pattern) { return matches(change.key, pattern); };
      if (rule.holds && std::ranges::any_of(rule.keys, covers)) {
        throw Error("--set ", change.key, ": it would have no effect, since ", rule.reason);
      }
    }
  }
}

}  // namespace wingline
