#include "sim/film/cast.hpp"

#include <algorithm>

#include "sim/core/error.hpp"

namespace wingline {

std::string Cast::kind() const {
  if (!swarms.empty()) return "swarm";
  return birds.empty() ? "aircraft" : "birds";
}

std::vector<std::string_view> Cast::names() const {
  std::vector<std::string_view> all;
  for (const Glider& glider : aircraft) all.emplace_back(glider.name());
  for (const Swallow& bird : birds) all.emplace_back(bird.name());
  for (const Swarm& swarm : swarms) all.emplace_back(swarm.name());
  return all;
}

std::vector<std::string> Cast::types() const {
  std::vector<std::string> all;
  for (const Glider& glider : aircraft) all.emplace_back(glider.airframe().name);
  for (const Swallow& bird : birds) all.emplace_back(bird.species().name);
  for (const Swarm& swarm : swarms) all.emplace_back(swarm.plan().species->name);
  return all;
}

std::size_t Cast::index_of(std::string_view name) const {
  const std::vector<std::string_view> all = names();
  const auto found = std::ranges::find(all, name);
  if (found == all.end()) throw Error("there is no body '", name, "'; the film has ", listed(all));
  return static_cast<std::size_t>(found - all.begin());
}

Pose Cast::pose(std::size_t body, double time) const {
  if (!swarms.empty()) return swarms[body].state(std::max(time, 0.0));
  if (!birds.empty()) return birds[body].state(birds[body].route().nearest(time));
  const Glider& glider = aircraft[body];
  Pose pose = glider.pose(glider.held(time));
  if (glider.recovery() != nullptr && map != nullptr) {
    const double convergence = map->convergence(pose.position);
    pose.orientation = rotation(Vec3::UnitY(), convergence) * pose.orientation;
    pose.heading -= convergence;
  }
  return pose;
}

Quat Cast::shown(std::size_t body, double time) const {
  const Recovery* log = aircraft.empty() ? nullptr : aircraft[body].recovery();
  if (log == nullptr) return pose(body, time).orientation;
  const Pose derived = aircraft[body].pose(log->held(time));
  const double convergence = map != nullptr ? map->convergence(derived.position) : 0;
  return rotation(Vec3::UnitY(), convergence) * log->shown(time, derived);
}

double Cast::ground(std::size_t body, double time) const {
  const Recovery* log = aircraft.empty() ? nullptr : aircraft[body].recovery();
  return log != nullptr ? log->ground(time) : 0;
}

double Cast::breadth(std::size_t body) const {
  if (!swarms.empty()) return 3 * swarms[body].plan().radius[0].second;
  return birds.empty() ? aircraft[body].airframe().outline.span : birds[body].traits().span;
}

}  // namespace wingline
