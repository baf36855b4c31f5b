#include <algorithm>

#include "sim/scenario/parts.hpp"

namespace wingline {
namespace {

struct FigureKind {
  std::string_view name;
  std::string_view unit;  // a speed may also be given in km/h or kt
  Range range = kPositive;
  bool list = false;
};

constexpr Range kDownwardLoad{-100, 0};
constexpr std::array kFigureKinds{
    FigureKind{"span", "m", {1, 100}},
    FigureKind{"length", "m", {1, 100}},
    FigureKind{"wing_area", "m2"},
    FigureKind{"dihedral", "deg", {0, 20}},
    FigureKind{"flex_per_g", "m", {0, 2}},
    FigureKind{"mass", "kg"},
    FigureKind{"lift_slope", "1/rad"},
    FigureKind{"polar_speeds", "m/s", kPositive, true},
    FigureKind{"polar_sinks", "m/s", kPositive, true},
    FigureKind{"airbrake_drag", "1", kNotNegative},
    FigureKind{"stall_speed", "m/s"},
    FigureKind{"inverted_stall_speed", "m/s"},
    FigureKind{"manoeuvre_speed", "m/s"},
    FigureKind{"never_exceed_speed", "m/s"},
    FigureKind{"dive_speed", "m/s"},
    FigureKind{"max_load", "g"},
    FigureKind{"min_load", "g", kDownwardLoad},
    FigureKind{"max_load_in_dive", "g"},
    FigureKind{"min_load_in_dive", "g", kDownwardLoad},
    FigureKind{"roll_helix", "1"},
};

/// The factor to SI.
double read_unit(const Entry& entry, std::string_view unit) {
  if (unit == "m/s")
    return std::array{1.0, 1 / 3.6, 1852.0 / 3600}[entry.choice({"m/s", "km/h", "kt"})];
  return std::array{unit == "deg" ? kDegree : 1.0}[entry.choice({unit})];
}

Figure read_figure(const Entry& entry, const FigureKind& kind) {
  const Section table = entry.section({"value", "unit", "source", "assumed"});
  const double scale = read_unit(table["unit"], kind.unit);
  const auto assumed = table.find("assumed");
  Figure figure{{}, table["source"].text(), assumed && assumed->flag()};
  for (const Entry& item : kind.list ? table["value"].list(100) : std::vector{table["value"]}) {
    figure.values.push_back(item.number(kind.range) * scale);
  }
  return figure;
}

void check_agreement(const Section& table, const std::map<std::string, Figure>& figures) {
  if (figures.contains("polar_speeds") || figures.contains("polar_sinks")) {
    const Entry speeds = table["polar_speeds"];
    const Entry sinks = table["polar_sinks"];
    const std::vector<double>& values = figures.at("polar_speeds").values;
    if (values.size() < 2 ||
        std::adjacent_find(values.begin(), values.end(), std::greater_equal{}) != values.end()) {
      speeds.refuse("must list two or more speeds, in rising order");
    }
    if (values.size() != figures.at("polar_sinks").values.size()) {
      sinks.refuse("must list one sink for each of polar_speeds");
    }
  }
  if (figures.contains("dive_speed") && figures.contains("manoeuvre_speed") &&
      figures.at("dive_speed").values[0] <= figures.at("manoeuvre_speed").values[0]) {
    table["dive_speed"].refuse("must be above manoeuvre_speed");
  }
}

}  // namespace

Airframe read_airframe(const Entry& entry) {
  Names keys{"name"};
  for (const FigureKind& kind : kFigureKinds) keys.push_back(kind.name);
  const Section table = entry.section(keys);

  Airframe airframe;
  airframe.name = table["name"].text();
  for (const FigureKind& kind : kFigureKinds) {
    const auto found = kind.name == "span" ? table[kind.name] : table.find(kind.name);
    if (found) airframe.figures[std::string(kind.name)] = read_figure(*found, kind);
  }
  check_agreement(table, airframe.figures);

  // Only the picture depends on these, so a typical sailplane's proportions stand in for them.
  const auto value_or = [&](const char* name, double otherwise) {
    const auto found = airframe.figures.find(name);
    return found != airframe.figures.end() ? found->second.values[0] : otherwise;
  };
  const Outline typical;
  const double span = value_or("span", typical.span);
  const double scale = span / typical.span;
  airframe.outline = {span, value_or("length", typical.length * scale),
                      value_or("wing_area", typical.wing_area * scale * scale),
                      value_or("dihedral", typical.dihedral)};
  airframe.flex_per_g = value_or("flex_per_g", airframe.flex_per_g * scale);
  return airframe;
}

}  // namespace wingline
