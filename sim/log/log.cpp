#include "sim/log/log.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/error.hpp"
#include "sim/core/input.hpp"
#include "sim/core/interrupt.hpp"

namespace wingline {
namespace {

constexpr std::size_t kLargestLog = 512 << 20;  // bytes
constexpr double kLowestAltitude = -1000;       // m; the Dead Sea's shore on a day of high pressure
constexpr double kHighestAltitude = 60000;      // m; above any balloon
constexpr double kFurthest = 1e7;               // m
constexpr double kLatest = 2.5e11;              // s; the year 9999

}  // namespace

bool Log::add(Logbook& body, const Fix& fix) {
  Vec3 at = fix.place;
  if (double& height = at[geodetic ? 2 : 1]; std::isnan(height)) height = 0;
  const bool possible = geodetic ? std::abs(at[0]) <= 90 && at[1] >= -180 && at[1] <= 360 &&
                                       at[2] >= kLowestAltitude && at[2] <= kHighestAltitude
                                 : (at.array().abs() <= kFurthest).all();
  if (!possible || !(std::abs(fix.time) < kLatest)) {
    ++malformed;
    return false;
  }
  // A receiver with no fix writes zeros.
  if (geodetic && at.isZero(0)) {
    ++invalid;
    return false;
  }
  if (body.fixes.size() == kMostFixes) {
    throw Error(source, ": too long; a body may have ", kMostFixes, " fixes");
  }
  if (body.fixes.size() % 4096 == 0) allow_interrupt();
  body.fixes.push_back(fix);
  return true;
}

std::optional<Log> read_log(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().string());
  if (ending != ".igc" && ending != ".gpx") return std::nullopt;
  return (ending == ".igc" ? parse_igc : parse_gpx)(read_file(path, kLargestLog), path.string());
}

std::string legible(std::string name) {
  try {
    std::ignore = std::filesystem::path(name).u32string();
  } catch (const std::filesystem::filesystem_error&) {
    std::ranges::replace_if(
        name, [](unsigned char byte) { return byte > 127; }, '?');
  }
  std::ranges::replace_if(
      name, [](unsigned char byte) { return byte < ' ' || byte == 127; }, ' ');
  return name;
}

}  // namespace wingline
