// From a log's fixes to flights that can be asked for a pose.
#pragma once

#include "sim/log/map.hpp"
#include "sim/path/attitude.hpp"

namespace wingline {

/// What one body's fixes say of its flight, beside its attitude. Time 0 is the log's first fix.
struct Recovery {
  Curve on_map;
  std::vector<Arc> known;  // the times that fixes cover, in order
  std::shared_ptr<const Circumstances> circumstances;
  Fidelity fidelity;
  std::vector<Sortie> sorties;
  std::vector<Climb> climbs;
  std::vector<double> floors;  // m, [sortie]: a height that stays under it
  double extent = 0;           // m, across the whole flight
  double summit = 0;           // m above its floor

  /// The time itself where it is known, and otherwise the last that was.
  [[nodiscard]] double held(double time) const;

  /// The altitude at which to draw the ground. A log knows it only where the aircraft stood on it.
  [[nodiscard]] double ground(double time) const;
};

struct RecoveredBody {
  std::string name;
  std::size_t logbook = 0;
  /// The flight rolled out flat in true axes and true lengths, from which its attitude is solved.
  Keys keys;
  std::shared_ptr<const Recovery> recovery;
};

/// A log, and all that was made of it.
struct Survey {
  Log log;
  Map map;
  double start = 0;     // the log's own time at time 0
  double duration = 0;  // s, to the last fix
  double fps = 0;       // that suits it
  double window = 0;    // s, of its attitude
  Tally tally;
  std::vector<std::string> notes;  // the log's, and what was dropped or could not be known
  std::vector<RecoveredBody> bodies;
};

/// With `day`, a midnight, only that day's fixes are used. Throws Error if no flight is left, or if
/// it is longer than `kLongestLog`.
Survey survey_log(Log log, std::optional<double> day);

inline constexpr double kLongestLog = 2 * kDay;

}  // namespace wingline
