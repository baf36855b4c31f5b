#include "sim/core/calendar.hpp"

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <ctime>

namespace wingline {
namespace {

/// Takes from the front of a text.
struct Scanner {
  std::string_view rest;

  bool skip(std::string_view any) {
    const bool found = !rest.empty() && any.find(rest[0]) != std::string_view::npos;
    if (found) rest.remove_prefix(1);
    return found;
  }

  /// Exactly `width` digits, or -1.
  int digits(std::size_t width) {
    unsigned value = 0;
    if (rest.size() < width ||
        std::from_chars(rest.data(), rest.data() + width, value).ptr != rest.data() + width) {
      return -1;
    }
    rest.remove_prefix(width);
    return static_cast<int>(value);
  }

  /// Hours, with or without minutes and seconds; negative if they are not there.
  double clock() {
    const int hours = digits(2);
    skip(":");
    const int minutes = std::max(digits(2), 0);
    skip(":");
    double seconds = std::max(digits(2), 0);
    if (skip(".,")) {
      double weight = 1;
      for (int digit = 0; (digit = digits(1)) >= 0;) seconds += digit * (weight /= 10);
    }
    return hours < 0 || hours > 24 || minutes > 59 || seconds >= 61
               ? -1
               : 3600.0 * hours + 60 * minutes + seconds;
  }
};

}  // namespace

std::optional<double> midnight_of(int year, int month, int day) {
  namespace chrono = std::chrono;
  if (year < 0 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const chrono::year_month_day date = chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return kDay * static_cast<double>(chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> parse_instant(std::string_view written) {
  Scanner scanner{written};
  const int year = scanner.digits(4);
  scanner.skip("-");
  const int month = scanner.digits(2);
  scanner.skip("-");
  const auto midnight = midnight_of(year, month, scanner.digits(2));
  const double time = scanner.skip("Tt ") ? scanner.clock() : 0;
  scanner.skip(" ");
  const double sign = scanner.rest.starts_with('-') ? -1 : 1;
  const double offset = scanner.skip("+-") ? scanner.clock() : 0;
  scanner.skip("Zz");
  if (!midnight || time < 0 || offset < 0 || !scanner.rest.empty()) return std::nullopt;
  return *midnight + time - sign * offset;
}

std::string format_instant(double seconds) {
  const double rounded = std::round(seconds * 1000) / 1000;
  const auto whole = static_cast<std::time_t>(std::floor(rounded));
  std::tm parts{};
  std::array<char, 64> written{};
  std::strftime(written.data(), written.size(), "%Y-%m-%dT%H:%M:%S", gmtime_r(&whole, &parts));
  const auto fraction = std::lround((rounded - static_cast<double>(whole)) * 1000);
  return written.data() + (fraction > 0 ? "." + std::to_string(1000 + fraction).substr(1) : "") +
         "Z";
}

}  // namespace wingline
