#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/film/film.hpp"

namespace wingline {

/// The parts of a film that follow its clock, in a fixed order.
class Slices {
 public:
  /// Takes a run of consecutive frames, so that a slice can work on arrays.
  using Update = std::function<void(std::span<const FrameContext>)>;

  /// A lower `order` is updated first; equal ones in the order of adding.
  void add(int order, Update update);

  /// Plays the whole film through every slice, at most `run_length` frames at a time.
  void play(const Film& film, std::size_t run_length) const;

 private:
  std::vector<std::pair<int, Update>> slices_;
};

}  // namespace wingline
