#pragma once

#include "bindings/convert.hpp"
#include "sim/log/log.hpp"

namespace wingline::bindings {

/// A log as Python's own values, and back.
py::object pickled_log(const Log& log);
Log unpickled_log(const py::tuple& state);

}  // namespace wingline::bindings
