#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace wingline {

/// The parts, streamed into one string.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.precision(10);
  (stream << ... << parts);
  return stream.str();
}

/// Bad input or a missing part. The message names the place and the cause, and is fit to show.
class Error : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Error(const Parts&... parts) : std::runtime_error(text(parts...)) {}
};

}  // namespace wingline
