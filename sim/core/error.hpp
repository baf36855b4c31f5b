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

/// Names, with commas between; only the first of a long list.
template <class Names>
std::string listed(const Names& names) {
  constexpr std::size_t kMost = 40;
  std::string all;
  std::size_t count = 0;
  for (const auto& name : names) {
    if (++count <= kMost) all.append(count > 1 ? ", " : "").append(name);
  }
  return count > kMost ? text(all, " and ", count - kMost, " more") : all;
}

/// Bad input or a missing part. The message names the place and the cause, and is fit to show.
class Error : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Error(const Parts&... parts) : std::runtime_error(text(parts...)) {}
};

}  // namespace wingline
