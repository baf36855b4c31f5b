#include "bindings/log_pickle.hpp"

namespace wingline::bindings {
namespace {

/// Fixes and readings are rows of doubles.
template <class Record>
constexpr std::size_t kDoubles = sizeof(Record) / sizeof(double);

template <class Record>
Numbers flat(const std::vector<Record>& records) {
  return Numbers(static_cast<py::ssize_t>(records.size() * kDoubles<Record>),
                 reinterpret_cast<const double*>(records.data()));
}

template <class Record>
std::vector<Record> records_in(const py::handle& flattened) {
  const auto numbers = flattened.cast<Numbers>();
  std::vector<Record> records(static_cast<std::size_t>(numbers.size()) / kDoubles<Record>);
  std::copy_n(numbers.data(), records.size() * kDoubles<Record>,
              reinterpret_cast<double*>(records.data()));
  return records;
}

}  // namespace

py::object pickled_log(const Log& log) {
  py::list bodies;
  for (const Logbook& body : log.bodies) {
    py::dict measured;
    for (const auto& [instrument, readings] : body.measured)
      measured[py::str(instrument)] = flat(readings);
    bodies.append(py::make_tuple(body.name, flat(body.fixes), measured));
  }
  return py::make_tuple(py::bytes(log.source), log.geodetic, log.dated, bodies, log.malformed,
                        log.invalid, log.notes);
}

Log unpickled_log(const py::tuple& state) {
  Log log{state[0].cast<std::string>(),
          state[1].cast<bool>(),
          state[2].cast<bool>(),
          {},
          state[4].cast<int>(),
          state[5].cast<int>(),
          state[6].cast<std::vector<std::string>>()};
  for (const auto& [name, fixes, measured] :
       state[3].cast<std::vector<std::tuple<std::string, py::object, py::dict>>>()) {
    Logbook& body = log.bodies.emplace_back(Logbook{name, records_in<Fix>(fixes), {}});
    for (const auto& [instrument, readings] : measured) {
      body.measured[instrument.cast<std::string>()] = records_in<Reading>(readings);
    }
  }
  return log;
}

}  // namespace wingline::bindings
