#include "sim/film/shots.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/error.hpp"

namespace wingline {

ShotTable::ShotTable(std::vector<Shot> shots) : shots_(std::move(shots)) {
  if (shots_.empty()) throw Error("a film needs at least one shot");
  double start = 0;
  int number = 0;
  for (Shot& shot : shots_) {
    shot.number = ++number;
    shot.start = start;
    start += shot.seconds;
  }
}

const Shot& ShotTable::at(double time) const {
  if (!(time >= 0 && time <= duration() + kSameInstant)) {
    throw Error("time ", time, " s is outside the film, which runs from 0 to ", duration(), " s");
  }
  return *(std::upper_bound(shots_.begin(), shots_.end(), time + kSameInstant,
                            [](double t, const Shot& shot) { return t < shot.start; }) -
           1);
}

}  // namespace wingline
