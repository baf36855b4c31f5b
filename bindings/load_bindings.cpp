#include "bindings/convert.hpp"
#include "sim/scenario/scenario.hpp"

namespace wingline::bindings {
namespace {

namespace fs = std::filesystem;
using py::arg;
using Pairs = std::vector<std::pair<std::string, std::string>>;

LoadOptions options_of(const fs::path& data, const Pairs& overrides) {
  LoadOptions options{data, {}};
  for (const auto& [key, value] : overrides) options.overrides.push_back({key, value});
  return options;
}

void add_logbook(Log& log, const std::string& name, const Numbers& times, const Numbers& places,
                 const std::map<std::string, Numbers>& measured) {
  const auto count = static_cast<std::size_t>(times.size());
  const std::vector<Vec3> rows = rows_of<Vec3>(places, count, "places");
  Logbook& body = log.bodies.emplace_back(Logbook{legible(name), {}, {}});
  for (std::size_t i = 0; i < count; ++i) {
    if (!log.add(body, {times.data()[i], rows[i]})) continue;
    for (const auto& [instrument, values] : measured) {
      const double value = values.at(static_cast<py::ssize_t>(i));
      if (std::isfinite(value)) body.measured[instrument].push_back({times.data()[i], value});
    }
  }
}

}  // namespace

void bind_loading(py::module_& module) {
  py::class_<Log>(module, "Log", "Fixes that were read elsewhere.")
      .def(py::init([](const fs::path& source, bool geodetic, bool dated, int invalid,
                       std::vector<std::string> notes) {
             return Log{source.string(), geodetic, dated, {}, 0, invalid, std::move(notes)};
           }),
           arg("source"), arg("geodetic"), arg("dated"), arg("invalid"), arg("notes"))
      .def("add", &add_logbook, arg("name"), arg("times"), arg("places"), arg("measured"));
  module.def(
      "load_film",
      [](const fs::path& source, const fs::path& data, const Pairs& overrides) {
        return load_film(source.string(), options_of(data, overrides));
      },
      arg("source"), arg("data"), arg("overrides"), py::call_guard<LongCall>());
  module.def(
      "load_log",
      [](const Log& log, const fs::path& data, const Pairs& overrides) {
        return load_film(log, options_of(data, overrides));
      },
      arg("log"), arg("data"), arg("overrides"), py::call_guard<LongCall>());
}

}  // namespace wingline::bindings
