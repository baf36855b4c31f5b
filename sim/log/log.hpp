// A flight log as it was read, before anything is made of it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/calendar.hpp"
#include "sim/core/frames.hpp"

namespace wingline {

inline constexpr std::size_t kMostFixes = 5'000'000;

struct Fix {
  double time = 0;  // s; since 1970 in UTC, if the log is dated
  Vec3 place =
      Vec3::Zero();  // latitude and longitude in degrees and altitude in m, or world x, y, z
};

/// Something that the logger measured. It is kept for comparison, and nothing is derived from it.
struct Reading {
  double time = 0;
  double value = 0;  // SI
};

struct Instrument {
  std::string_view name;
  const char* units;
};

inline constexpr std::array kInstruments{
    Instrument{"bank", "rad"}, Instrument{"load_factor", "1"}, Instrument{"airspeed", "m/s"},
    Instrument{"wind_east", "m/s"}, Instrument{"wind_north", "m/s"}};

/// One body's part of a log, in the file's order.
struct Logbook {
  std::string name;
  std::vector<Fix> fixes;
  std::map<std::string, std::vector<Reading>, std::less<>> measured;  // by instrument
};

struct Log {
  std::string source;  // what messages call it
  bool geodetic = true;
  bool dated = true;
  std::vector<Logbook> bodies;
  int malformed = 0;  // fixes that could not be read
  int invalid = 0;    // fixes that the logger itself did not have or did not trust
  std::vector<std::string> notes;

  /// Adds a fix, or counts it as malformed if no place on Earth and no clock could give it.
  /// Throws Error past `kMostFixes`.
  bool add(Logbook& body, const Fix& fix);
};

/// These throw Error only if nothing can be made of the bytes. `source` names them in messages.
Log parse_igc(std::string_view content, const std::string& source);
Log parse_gpx(std::string_view content, const std::string& source);

/// Nothing unless the name ends in .igc or .gpx.
std::optional<Log> read_log(const std::filesystem::path& path);

/// The bytes as they are if they are UTF-8; otherwise with "?" for all but ASCII.
std::string legible(std::string name);

}  // namespace wingline
