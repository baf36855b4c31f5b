// What a logger measured, as functions of the track's time.
#pragma once

#include <optional>

#include "sim/log/clock.hpp"

namespace wingline {

/// One instrument of one body, between its readings.
class Gauge {
 public:
  Gauge() = default;

  /// The readings must be in order. An angle that `turns` is interpolated the short way round.
  Gauge(std::vector<Reading> readings, bool turns);

  [[nodiscard]] bool empty() const { return readings_.empty(); }

  /// Whether it never moves, as a dead instrument does not.
  [[nodiscard]] bool constant() const;

  /// The readings either side of a time; the same one twice outside them all. It must not be empty.
  [[nodiscard]] std::pair<Reading, Reading> about(double time) const;

  /// The longest step between readings that is not a hole in them, in s.
  [[nodiscard]] double longest_step() const { return longest_step_; }

  /// The value, and whether readings cover it. One that they do not is held from the last.
  [[nodiscard]] std::pair<double, bool> at(double time) const;

  /// Nothing where the readings do not cover it.
  [[nodiscard]] std::optional<double> covered(double time) const;

 private:
  std::vector<Reading> readings_;
  double longest_step_ = 0;
  bool turns_ = false;
};

/// A body's gauges, by the names in `kInstruments`. One that it did not log is empty.
class Instruments {
 public:
  Instruments() = default;

  /// `origin` is the log's own time at the track's time 0.
  Instruments(const Logbook& body, const std::vector<Retiming>& clock, double origin);

  [[nodiscard]] const Gauge& operator[](std::string_view name) const;

 private:
  std::array<Gauge, kInstruments.size()> gauges_;
};

}  // namespace wingline
