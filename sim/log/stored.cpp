#include "sim/log/stored.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/log/sift.hpp"

namespace wingline {
namespace {

struct Heading {
  bool geodetic = false;
  bool dated = false;
  double origin = 0;  // the log's own time at time 0
  double window = 0;

  static constexpr auto fields() {
    return std::tuple{Field{"geodetic", "1", &Heading::geodetic},
                      Field{"dated", "1", &Heading::dated}, Field{"origin", "s", &Heading::origin},
                      Field{"window", "s", &Heading::window}};
  }
};

struct Gap : Arc {
  int body = 0;

  static constexpr auto fields() {
    return std::tuple{Field{"body", "1", &Gap::body}, Field{"start", "s", &Arc::from},
                      Field{"end", "s", &Arc::to}};
  }
};

struct StoredFix : Fix {
  int logbook = 0;

  static constexpr auto fields() {
    return std::tuple{Field{"clock", "s", &Fix::time}, Field{"place", "1", &Fix::place},
                      Field{"logbook", "1", &StoredFix::logbook}};
  }
};

struct StoredReading : Reading {
  int logbook = 0;
  int instrument = 0;

  static constexpr auto fields() {
    return std::tuple{Field{"clock", "s", &Reading::time}, Field{"value", "1", &Reading::value},
                      Field{"logbook", "1", &StoredReading::logbook},
                      Field{"instrument", "1", &StoredReading::instrument}};
  }
};

void write_texts(TrackSink& track, const std::string& path, const std::vector<std::string>& texts) {
  track.add_numbered_axis(path + "_number", texts.size());
  track.add_texts(path, path + "_number", texts);
}

void write_source(TrackSink& track, const Log& log) {
  std::vector<std::string> names;
  std::vector<StoredFix> fixes;
  std::vector<StoredReading> readings;
  for (const Logbook& body : log.bodies) {
    const auto number = static_cast<int>(names.size());
    names.push_back(body.name);
    for (const Fix& fix : body.fixes) fixes.push_back({fix, number});
    for (std::size_t i = 0; i < kInstruments.size(); ++i) {
      const auto found = body.measured.find(kInstruments[i].name);
      if (found == body.measured.end()) continue;
      for (const Reading& each : found->second)
        readings.push_back({each, number, static_cast<int>(i)});
    }
  }
  write_texts(track, "/log/logbooks", names);
  track.write_list("/log/fixes", "fix", fixes);
  track.write_list("/log/readings", "reading", readings);
}

/// One instrument of one body, between its readings.
class Gauge {
 public:
  Gauge(const Logbook& body, std::string_view name, double origin) : turns_(name == "bank") {
    if (const auto found = body.measured.find(name); found != body.measured.end())
      readings_ = found->second;
    for (Reading& each : readings_) each.time -= origin;
    std::ranges::stable_sort(readings_, {}, &Reading::time);
    std::vector<double> steps;
    for (std::size_t i = 1; i < readings_.size(); ++i)
      steps.push_back(readings_[i].time - readings_[i - 1].time);
    longest_step_ = 3.5 * median(std::move(steps));
  }

  [[nodiscard]] bool empty() const { return readings_.empty(); }

  /// The value, and whether readings cover it. One that they do not is held from the last.
  [[nodiscard]] std::pair<double, bool> at(double time) const {
    const auto next = std::ranges::upper_bound(readings_, time + 1e-6, {}, &Reading::time);
    if (next == readings_.begin()) return {empty() ? 0 : next->value, false};
    const Reading& last = *(next - 1);
    if (next == readings_.end() || next->time - last.time > longest_step_) {
      return {last.value, time - last.time < 1e-6};
    }
    const double change = turns_ ? wrap_angle(next->value - last.value) : next->value - last.value;
    return {last.value + change * clamp01((time - last.time) / (next->time - last.time)), true};
  }

 private:
  std::vector<Reading> readings_;
  double longest_step_ = 0;
  bool turns_;
};

FrameWriter measured_writer(TrackSink& track, const Survey& survey, const Instrument& instrument) {
  std::vector<Gauge> gauges;
  for (const RecoveredBody& body : survey.bodies) {
    gauges.emplace_back(survey.log.bodies[body.logbook], instrument.name, survey.start);
  }
  if (std::ranges::all_of(gauges, &Gauge::empty)) return {};
  const std::string path = text("/aircraft/measured_", instrument.name);
  track.add(path, instrument.units, TrackSink::Storage::kReal, {"/time", "/aircraft/name"});
  track.add(path + "_valid", "1", TrackSink::Storage::kFlag, {"/time", "/aircraft/name"});
  return [&track, path, gauges = std::move(gauges)](std::size_t first, auto times) {
    std::vector<double> values;
    std::vector<double> flags;
    for (const double time : times) {
      for (const Gauge& gauge : gauges) {
        const auto [value, covered] = gauge.at(time);
        values.push_back(value);
        flags.push_back(covered ? 1 : 0);
      }
    }
    track.write(path, first, values);
    track.write(path + "_valid", first, flags);
  };
}

FrameWriter whereabouts_writer(TrackSink& track, const Survey& survey) {
  if (!survey.map.geodetic()) return {};
  return [&survey, table = track.table<Whereabouts>("/aircraft", {"/time", "/aircraft/name"})](
             std::size_t first, auto times) {
    const std::size_t bodies = survey.bodies.size();
    std::vector<Whereabouts> places(times.size() * bodies);
    tbb::parallel_for(std::size_t{0}, places.size(), [&](std::size_t i) {
      const Recovery& body = *survey.bodies[i % bodies].recovery;
      places[i] = survey.map.locate(body.on_map.position(body.held(times[i / bodies])));
    });
    table.write(first, places);
  };
}

}  // namespace

FrameWriter write_survey(TrackSink& track, const Survey& survey) {
  const Heading heading{survey.log.geodetic, survey.log.dated, survey.start, survey.window};
  track.table<Heading>("/log", {}).write(0, {&heading, 1});
  track.table<Tally>("/log/tally", {}).write(0, {&survey.tally, 1});
  write_texts(track, "/log/notes", survey.notes);
  write_source(track, survey.log);

  std::vector<Fidelity> fidelities;
  std::vector<Sortie> sorties;
  std::vector<Climb> climbs;
  std::vector<Gap> gaps;
  for (const RecoveredBody& body : survey.bodies) {
    const auto number = static_cast<int>(fidelities.size());
    fidelities.push_back(body.recovery->fidelity);
    for (const Sortie& each : body.recovery->sorties) sorties.emplace_back(each).body = number;
    for (const Climb& each : body.recovery->climbs) climbs.emplace_back(each).body = number;
    for (const Arc& each : body.recovery->circumstances->gaps) gaps.push_back({each, number});
  }
  track.table<Fidelity>("/aircraft/fidelity", {"/aircraft/name"}).write(0, fidelities);
  track.write_list("/log/gaps", "gap", gaps);
  track.write_list("/log/flights", "flight", sorties);
  track.write_list("/log/thermals", "thermal", climbs);

  std::vector<FrameWriter> writers{whereabouts_writer(track, survey)};
  for (const Instrument& each : kInstruments)
    writers.push_back(measured_writer(track, survey, each));
  return [writers = std::move(writers)](std::size_t first, auto times) {
    for (const FrameWriter& writer : writers) {
      if (writer) writer(first, times);
    }
  };
}

std::optional<Log> stored_log(const TrackReader& track) {
  if (!track.has("/log/logbooks")) return std::nullopt;
  const std::vector<Heading> heading = track.records<Heading>("/log");
  const std::vector<Tally> tally = track.records<Tally>("/log/tally");
  if (heading.size() != 1 || tally.size() != 1) track.refuse("/log", "has the wrong shape");
  Log log{track.path().string(), heading[0].geodetic, heading[0].dated,         {},
          tally[0].malformed,    tally[0].invalid,    track.texts("/log/notes")};
  for (std::string& name : track.texts("/log/logbooks"))
    log.bodies.push_back({std::move(name), {}, {}});
  const auto body = [&](int number) -> Logbook& {
    if (number < 0 || number >= std::ssize(log.bodies)) track.refuse("/log", "names no logbook");
    return log.bodies[static_cast<std::size_t>(number)];
  };
  for (const StoredFix& fix : track.records<StoredFix>("/log/fixes"))
    log.add(body(fix.logbook), fix);
  for (const StoredReading& each : track.records<StoredReading>("/log/readings")) {
    const auto instrument = static_cast<std::size_t>(each.instrument);
    if (instrument >= kInstruments.size() || !std::isfinite(each.time)) {
      track.refuse("/log/readings", "names no instrument or no time");
    }
    body(each.logbook).measured[std::string(kInstruments[instrument].name)].push_back(each);
  }
  return log;
}

}  // namespace wingline
