// Dates and times of day, as seconds since 1970 in UTC.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace wingline {

inline constexpr double kDay = 86400;  // s

/// The start of a day; nothing if there is no such day.
std::optional<double> midnight_of(int year, int month, int day);

/// ISO 8601 with a date. The time of day, its fraction and its offset from UTC are optional.
std::optional<double> parse_instant(std::string_view written);

/// Such as 2024-05-11T09:54:00Z, with a fraction only where there is one.
std::string format_instant(double seconds);

}  // namespace wingline
