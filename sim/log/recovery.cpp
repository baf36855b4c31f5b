#include "sim/log/recovery.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <set>

#include "sim/core/calendar.hpp"
#include "sim/core/error.hpp"
#include "sim/core/film_state.hpp"
#include "sim/log/phases.hpp"

namespace wingline {
namespace {

// All chosen, not measured.
constexpr double kLongestPiece = 1.5;     // s between keys, so that a cubic can follow the quintic
constexpr double kLongestWindow = 1.5;    // s
constexpr double kFramesAWindow = 6;      // as validation needs
constexpr double kAffordablePoses = 1e5;  // in a track: 80 MB
constexpr double kSparse = 5;             // s between fixes: under five to a thermalling circle
constexpr double kOutlying = 10;          // times the usual miss of the smoothed line
constexpr double kLeastSpike = 3;         // m off that line
constexpr double kSlowestFlight = 5;      // m/s; no wing flies slower
constexpr double kHeadroom = 300;         // m under a flight that never shows where the ground is

struct Smoothed {
  std::vector<Knots> runs;
  Fidelity fidelity;
};

/// Spikes that are too small to be leaps still stand out from the smoothed line.
std::size_t drop_outliers(Run& run, const Knots& knots, double rounding) {
  const auto miss = [&](std::size_t i) {
    return i < run.size() ? (run[i].position - knots[i].position).norm() : 0;
  };
  std::vector<double> misses;
  for (std::size_t i = 0; i < run.size(); i += run.size() / 500 + 1) misses.push_back(miss(i));
  const double most = std::max(kOutlying * std::max(median(misses), rounding), kLeastSpike);
  std::vector<bool> outlying(run.size());
  for (std::size_t i = 0; i < run.size(); ++i) {
    // A violent manoeuvre is missed for longer than a spike is.
    outlying[i] = miss(i) > most && miss(i) > miss(i - 1) && miss(i) >= miss(i + 1) &&
                  miss(i) > 3 * std::max({miss(i - 4), miss(i - 3), miss(i + 3), miss(i + 4)});
  }
  if (run.size() < 8) return 0;
  return std::erase_if(run, [&](const Charted& fix) { return outlying[&fix - run.data()]; });
}

Smoothed smooth_body(std::vector<Run>& runs, const std::array<double, 2>& rounding, Tally& tally) {
  Smoothed smoothed;
  for (int pass = 0, dropped = 1; pass < 2 && dropped > 0; ++pass) {
    const Smoother smoother(runs, rounding);
    smoothed = {{}, smoother.fidelity()};
    dropped = 0;
    for (Run& run : runs) {
      smoothed.runs.push_back(smoother.smooth(run));
      if (pass == 0)
        dropped += static_cast<int>(drop_outliers(run, smoothed.runs.back(), rounding[0]));
    }
    tally.spikes += dropped;
  }
  for (const Run& run : runs) tally.used += static_cast<int>(run.size());
  return smoothed;
}

Knots filled(Knots knots) {
  const auto far = [](const Knot& a, const Knot& b) { return b.time - a.time > kLongestPiece; };
  if (std::ranges::adjacent_find(knots, far) == knots.end()) return knots;
  Knots all{knots[0]};
  for (std::size_t i = 1; i < knots.size(); ++i) {
    const double parts = std::ceil((knots[i].time - knots[i - 1].time) / kLongestPiece);
    for (int part = 1; part < parts; ++part) {
      all.push_back(
          between(knots[i - 1], knots[i], mix(knots[i - 1].time, knots[i].time, part / parts)));
    }
    all.push_back(knots[i]);
  }
  return all;
}

/// Appends a run's keys, on the map and rolled out, and leaves its knots' rates in true axes.
/// `margins` are how far to carry it on past each end, for the attitude's window to reach into.
void add_keys(Knots& knots, Arc margins, Keys& on_map, Keys& flat) {
  Eigen::Matrix3d last_turn = Eigen::Matrix3d::Zero();
  const auto add = [&](Knot& knot) {
    const double sine = std::sin(knot.convergence) / knot.scale;
    const double cosine = std::cos(knot.convergence) / knot.scale;
    Eigen::Matrix3d true_from_map;
    true_from_map << cosine, 0, -sine, 0, 1, 0, sine, 0, cosine;
    Vec3 place = knot.position;
    if (!last_turn.isZero(0)) {
      place =
          flat.back().position + (true_from_map + last_turn) * (place - on_map.back().position) / 2;
    }
    last_turn = true_from_map;
    on_map.push_back({knot.time, knot.position, knot.velocity});
    knot.velocity = true_from_map * knot.velocity;
    knot.acceleration = true_from_map * knot.acceleration;
    flat.push_back({knot.time, place, knot.velocity});
  };
  Knot lead = between(knots.front(), knots.front(), knots.front().time - margins.from);
  Knot tail = between(knots.back(), knots.back(), knots.back().time + margins.to);
  if (margins.from > 0) add(lead);
  for (Knot& knot : knots) add(knot);
  if (margins.to > 0) add(tail);
}

/// The times between those on the ground. A gap in the air does not end one.
std::vector<Sortie> sorties_of(const std::vector<Arc>& known, const std::vector<Arc>& grounded) {
  std::vector<Sortie> sorties;
  auto ground = grounded.begin();
  bool flying = false;
  for (const Arc& span : known) {
    double from = span.from;
    bool stood = false;
    const auto fly = [&](double to, bool lands) {
      if (to > from && !flying) sorties.push_back({0, from, to, stood, false});
      if (to > from) sorties.back().end = to;
      if (to > from) sorties.back().landed = lands;
      flying = to > from && !lands;
    };
    for (; ground != grounded.end() && ground->from <= span.to; ++ground) {
      fly(ground->from, true);
      from = ground->to;
      stood = true;
    }
    fly(span.to, false);
  }
  return sorties;
}

void measure(Recovery& found, const std::vector<Knots>& runs, bool geodetic) {
  Eigen::AlignedBox3d all;
  std::vector<Eigen::AlignedBox3d> boxes(found.sorties.size());
  std::size_t sortie = 0;
  for (const Knots& knots : runs) {
    for (const Knot& knot : knots) {
      all.extend(knot.position);
      while (sortie < boxes.size() && knot.time > found.sorties[sortie].end) ++sortie;
      if (sortie < boxes.size() && knot.time >= found.sorties[sortie].start)
        boxes[sortie].extend(knot.position);
    }
  }
  found.extent = all.diagonal().norm();
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const double lowest = boxes[i].isEmpty() ? all.min().y() : boxes[i].min().y();
    const bool seen = found.sorties[i].took_off || found.sorties[i].landed;
    const double datum = std::min(lowest - found.extent * 1e-3, 0.0);
    found.floors.push_back(seen ? lowest : geodetic ? std::max(datum, lowest - kHeadroom) : datum);
    found.summit = std::max(found.summit, boxes[i].max().y() - found.floors.back());
  }
}

RecoveredBody recover(Smoothed smoothed, double window, bool geodetic) {
  std::vector<Knots>& runs = smoothed.runs;
  Keys on_map;
  Keys flat;
  std::vector<Arc> known, grounded, gaps;  // NOLINT(readability-isolate-declaration)
  std::vector<Circle> circles;
  std::vector<Climb> climbs;
  double fastest = 0;
  std::size_t count = 0;
  for (Knots& knots : runs) count += (knots = filled(std::move(knots))).size() + 2;
  on_map.reserve(count);
  flat.reserve(count);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Knots& knots = runs[i];
    const auto margin = [&](std::size_t gap) {
      if (gap >= runs.size() - 1) return 0.0;
      return std::min(window / 2, (runs[gap + 1].front().time - runs[gap].back().time) / 3);
    };
    add_keys(knots, {margin(i - 1), margin(i)}, on_map, flat);
    if (i > 0) gaps.push_back({known.back().to, knots.front().time});
    known.push_back({knots.front().time, knots.back().time});
    for (const Knot& knot : knots) fastest = std::max(fastest, knot.velocity.squaredNorm());
    std::ranges::copy(find_grounded(knots), std::back_inserter(grounded));
    const std::vector<Circle> own = find_circles(knots);
    std::ranges::copy(own, std::back_inserter(circles));
    std::ranges::copy(find_climbs(knots, own), std::back_inserter(climbs));
  }
  if (!geodetic && fastest < kSlowestFlight * kSlowestFlight) grounded.clear();

  const WindEstimate wind = estimate_wind(circles, {known.front().from, known.back().to});
  Fidelity fidelity = smoothed.fidelity;
  fidelity.wind_noise = wind.noise;
  fidelity.circles = static_cast<int>(circles.size());
  fidelity.sparse = fidelity.interval > kSparse;
  Recovery found{
      Curve(on_map),
      known,
      std::make_shared<const Circumstances>(Circumstances{
          Curve(wind.keys), grounded, gaps, std::min(kSlowestFlight, std::sqrt(fastest) / 4)}),
      fidelity,
      sorties_of(known, grounded),
      std::move(climbs),
      {}};
  measure(found, runs, geodetic);
  return {"", 0, std::move(flat), std::make_shared<const Recovery>(std::move(found))};
}

std::vector<Run> runs_of(const Logbook& body, const Map& map, std::optional<double> day,
                         Tally& tally) {
  std::vector<Fix> fixes = body.fixes;
  tally.other_day += static_cast<int>(std::erase_if(
      fixes, [&](const Fix& fix) { return day && (fix.time < *day || fix.time >= *day + kDay); }));
  put_in_order(fixes, tally);
  Run charted(fixes.size());
  tbb::parallel_for(std::size_t{0}, fixes.size(),
                    [&](std::size_t i) { charted[i] = map.chart(fixes[i]); });
  // The far pole of a map is nowhere.
  tally.spikes += static_cast<int>(std::erase_if(charted, [](const Charted& fix) {
    return !(fix.position.lpNorm<1>() < 1e8 && fix.scale < 100);
  }));
  return sift(std::move(charted), tally);
}

[[noreturn]] void refuse_length(const Survey& survey, const std::vector<std::vector<Run>>& bodies) {
  std::set<std::string> days;
  for (const auto& runs : bodies) {
    for (const Run& run : runs) days.insert(format_instant(run.front().time).substr(0, 10));
  }
  throw Error(survey.log.source, ": its fixes span ", std::ceil(survey.duration / 3600),
              " hours, and a track may have ", kLongestLog / 3600,
              survey.log.dated ? "; choose a day with --set log.day=DATE, of " + listed(days)
                               : "; if its times are not seconds, give their unit in the header");
}

/// As fine as the log deserves and a track can afford, and never coarser than its fixes.
void choose_rates(Survey& survey, double interval, std::size_t bodies) {
  const double deserved = std::clamp(1.5 * interval, kFramesAWindow / 96, kLongestWindow);
  const double wanted = std::max(kFilmFps, kFramesAWindow / deserved);
  const double afforded = kAffordablePoses / (survey.duration * static_cast<double>(bodies));
  for (const double fps : {4, 6, 8, 12, 24, 48, 96}) {
    survey.fps = fps;
    if (fps >= wanted || (2 * fps > afforded && fps * interval > 0.75)) break;
  }
  survey.window = std::max(deserved, kFramesAWindow / survey.fps);
}

void add_notes(Survey& survey) {
  const auto note = [&](const std::string& words) {
    if (std::ranges::count(survey.notes, words) == 0) survey.notes.push_back(words);
  };
  std::vector<std::string> dropped;
  const Tally& tally = survey.tally;
  for (const auto& [count, why] : {std::pair{tally.malformed, " malformed"},
                                   {tally.invalid, " invalid"},
                                   {tally.repeated, " at repeated times"},
                                   {tally.spikes, " as spikes"},
                                   {tally.stray, " as strays"},
                                   {tally.other_day, " on other days"}}) {
    if (count > 0) dropped.push_back(text(count, why));
  }
  if (!dropped.empty()) note(text("it uses ", tally.used, " fixes, and drops ", listed(dropped)));
  std::size_t gaps = 0;
  for (const RecoveredBody& body : survey.bodies) {
    const Fidelity& fidelity = body.recovery->fidelity;
    gaps += body.recovery->known.size() - 1;
    if (fidelity.sparse) {
      note(text("its fixes are ", std::round(fidelity.interval),
                " s apart, too sparse to resolve a turn; bank and load there are only rough"));
    }
    if (fidelity.circles == 0)
      note("the wind is unknown for want of circles, and is taken as calm");
  }
  if (gaps > 0)
    note(text("it breaks off ", gaps, gaps > 1 ? " times" : " time", "; the gaps are not valid"));
}

}  // namespace

double Recovery::held(double time) const {
  const auto next = std::ranges::upper_bound(known, time + 1e-6, {}, &Arc::from);
  const Arc& span = next == known.begin() ? *next : *(next - 1);
  return std::clamp(time, span.from, span.to);
}

double Recovery::ground(double time) const {
  time = held(time);
  const auto height = [&](double at) { return on_map.position(at).y(); };
  const auto sortie = std::ranges::lower_bound(sorties, time, {}, &Sortie::end);
  if (sortie == sorties.end() || time < sortie->start) return height(time);
  const double floor = floors[static_cast<std::size_t>(sortie - sorties.begin())];
  const double third = (sortie->end - sortie->start) / 3;
  const double leaving = 1 - ramp(time - sortie->start, 0, std::min(20.0, third));
  const double arriving = 1 - ramp(sortie->end - time, 0, std::min(60.0, third));
  return std::min(height(time),
                  floor + (sortie->took_off ? leaving * (height(sortie->start) - floor) : 0) +
                      (sortie->landed ? arriving * (height(sortie->end) - floor) : 0));
}

Survey survey_log(Log log, std::optional<double> day) {
  if (std::ranges::all_of(log.bodies, [](const Logbook& body) { return body.fixes.empty(); })) {
    throw Error(log.source, ": it holds no usable fix; ", log.malformed, " are malformed and ",
                log.invalid, " are empty or invalid");
  }
  const Map map(log);
  Survey survey{std::move(log), map, 1e18, 0, 0, 0, {}, {}, {}};
  survey.notes = survey.log.notes;
  survey.tally.malformed = survey.log.malformed;
  survey.tally.invalid = survey.log.invalid;
  std::vector<std::vector<Run>> bodies;
  double end = -1e18;
  for (const Logbook& body : survey.log.bodies) {
    const auto& runs = bodies.emplace_back(runs_of(body, map, day, survey.tally));
    if (runs.empty()) continue;
    survey.start = std::min(survey.start, runs.front().front().time);
    end = std::max(end, runs.back().back().time);
  }
  survey.duration = end - survey.start;
  if (survey.duration <= 0) {
    throw Error(survey.log.source, ": no two of its fixes", day ? " on that day" : "",
                " follow one another as a flight's do");
  }
  if (survey.duration > kLongestLog) refuse_length(survey, bodies);

  std::vector<std::pair<std::size_t, Smoothed>> smoothed;
  std::vector<double> intervals;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (bodies[i].empty()) continue;
    for (Run& run : bodies[i]) {
      for (Charted& fix : run) fix.time -= survey.start;
    }
    smoothed.emplace_back(i,
                          smooth_body(bodies[i], map.rounding(survey.log.bodies[i]), survey.tally));
    intervals.push_back(smoothed.back().second.fidelity.interval);
  }
  choose_rates(survey, median(intervals), smoothed.size());
  for (auto& [index, each] : smoothed) {
    survey.bodies.push_back(recover(std::move(each), survey.window, map.geodetic()));
    survey.bodies.back().name = survey.log.bodies[index].name;
    survey.bodies.back().logbook = index;
  }
  add_notes(survey);
  return survey;
}

}  // namespace wingline
