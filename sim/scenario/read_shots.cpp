#include "sim/scenario/parts.hpp"

namespace wingline {
namespace {

constexpr std::size_t kMostShots = 10000;

CameraPoint read_point(const Entry& entry, std::span<const Glider> aircraft) {
  const Section table = entry.section({"ship", "axes", "at", "to"});
  CameraPoint point;
  if (const auto ship = table.find("ship")) point.ship = ship->choice(names_of(aircraft));
  if (const auto axes = table.find("axes")) {
    point.axes = static_cast<Axes>(axes->choice({"world", "heading", "body"}));
    if (point.axes != Axes::kWorld && !point.ship) axes->refuse("needs a ship to take them from");
  }
  if (!point.ship || table.find("at")) point.offset[0] = table["at"].vector();
  point.offset[1] = table.find("to") ? table["to"].vector() : point.offset[0];
  return point;
}

Shot read_shot(const Entry& entry, std::span<const Glider> aircraft) {
  const Section table =
      entry.section({"name", "brief", "act", "seconds", "eye", "aim", "fov_deg", "framing"});
  Shot shot;
  shot.name = table["name"].text();
  shot.seconds = table["seconds"].number({kPositive.least, kLongestFilm});
  if (const auto brief = table.find("brief")) shot.brief = brief->text();
  if (const auto act = table.find("act")) shot.act = static_cast<int>(act->integer(1, 1000));
  shot.camera.eye = read_point(table["eye"], aircraft);
  shot.camera.aim = read_point(table["aim"], aircraft);
  if (const auto fov = table.find("fov_deg")) shot.camera.fov = fov->pair({0.5, 120}, kDegree);
  if (const auto framing = table.find("framing")) {
    const auto values = framing->numbers(2, "[right, up]", {-3, 3});
    shot.camera.framing = {values[0], values[1]};
  }
  return shot;
}

Shot chase_shot(const Glider& ship, double duration) {
  const double span = ship.airframe().outline.span;
  const Vec3 behind = Vec3(0.5, -0.08, -1.3) * span;
  Shot shot;
  shot.name = "Chase";
  shot.seconds = duration;
  shot.camera.eye = {0, Axes::kHeading, {behind, behind}};
  shot.camera.aim.ship = 0;
  shot.camera.framing = {0, 0.05};
  return shot;
}

}  // namespace

ShotTable read_shots(const Section& root, std::span<const Glider> aircraft, double duration) {
  std::vector<Shot> shots;
  double total = 0;
  for (const Entry& item : root.list_of("shot", kMostShots)) {
    shots.push_back(read_shot(item, aircraft));
    total += shots.back().seconds;
    if (total > kLongestFilm) item.refuse("takes the film past its limit of ", kLongestFilm, " s");
  }
  if (shots.empty()) shots.push_back(chase_shot(aircraft.front(), duration));
  return ShotTable(std::move(shots));
}

}  // namespace wingline
