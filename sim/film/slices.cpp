#include "sim/film/slices.hpp"

#include <algorithm>
#include <utility>

namespace wingline {

void Slices::add(int order, Update update) {
  const auto later = std::find_if(slices_.begin(), slices_.end(),
                                  [&](const auto& slice) { return slice.first > order; });
  slices_.emplace(later, order, std::move(update));
}

void Slices::play(const Film& film, std::size_t run_length) const {
  std::vector<FrameContext> run;
  for (std::size_t frame = 0; frame < film.frame_count(); ++frame) {
    run.push_back(film.context(frame));
    if (run.size() < run_length && frame + 1 < film.frame_count()) continue;
    for (const auto& slice : slices_) slice.second(run);
    run.clear();
  }
}

}  // namespace wingline
