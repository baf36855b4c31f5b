// GPX 1.0 and 1.1. Each <trk> is a body, unless it carries on from the one before.
#include <algorithm>
#include <charconv>
#include <limits>
#include <pugixml.hpp>
#include <set>

#include "sim/core/calendar.hpp"
#include "sim/core/error.hpp"
#include "sim/core/input.hpp"
#include "sim/log/log.hpp"

namespace wingline {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

bool is(const pugi::xml_node& node, std::string_view name) {
  const std::string_view own = node.name();
  return own.substr(own.find(':') + 1) == name;
}

std::string_view text_of(const pugi::xml_node& parent, std::string_view name) {
  return parent.find_child([&](const auto& child) { return is(child, name); }).child_value();
}

double number(std::string_view view) {
  std::string written(view);
  std::erase_if(written, [](char letter) { return letter == ' ' || letter == '+'; });
  std::ranges::replace(written, ',', '.');
  double value = kMissing;
  const char* end = written.data() + written.size();
  return std::from_chars(written.data(), end, value).ptr == end ? value : kMissing;
}

struct Lacking {
  int points = 0;  // in all
  int time = 0;
  int height = 0;
};

Logbook read_track(const pugi::xml_node& track, Log& log, Lacking& lacking) {
  Logbook body{legible(std::string(text_of(track, "name"))), {}, {}};
  for (const pugi::xml_node& segment : track) {
    for (const pugi::xml_node& point : segment) {
      if (!is(point, "trkpt")) continue;
      const std::string_view time = text_of(point, "time");
      const std::string_view height = text_of(point, "ele");
      ++lacking.points;
      lacking.time += time.empty() ? 1 : 0;
      lacking.height += height.empty() ? 1 : 0;
      if (time.empty() || lower_case(std::string(text_of(point, "fix"))) == "none") {
        ++log.invalid;
        continue;
      }
      log.add(body, {parse_instant(time).value_or(kMissing),
                     {number(point.attribute("lat").value()),
                      number(point.attribute("lon").value()), number(height)}});
    }
  }
  return body;
}

}  // namespace

Log parse_gpx(std::string_view content, const std::string& source) {
  Log log;
  log.source = source;
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(
      content.data(), content.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (!parsed) {
    // What came before a cut is whole. Anything else that is wrong may hide any amount.
    const auto at = std::min(static_cast<std::size_t>(parsed.offset), content.size());
    const auto line = std::count(content.begin(), content.begin() + at, '\n') + 1;
    if (content.find("trkpt>", at) != std::string_view::npos || !document.first_child()) {
      throw Error(source, ":", line, ": not valid XML: ", parsed.description());
    }
    log.notes.push_back(text("it breaks off at line ", line));
  }

  Lacking lacking;
  std::set<std::string> names;
  for (const pugi::xml_node& track : document.document_element()) {
    if (!is(track, "trk")) continue;
    Logbook body = read_track(track, log, lacking);
    if (body.fixes.empty()) continue;
    Logbook* last = log.bodies.empty() ? nullptr : &log.bodies.back();
    if (last != nullptr && last->name == body.name &&
        body.fixes.front().time > last->fixes.back().time) {
      last->fixes.insert(last->fixes.end(), body.fixes.begin(), body.fixes.end());
    } else {
      log.bodies.push_back(std::move(body));
    }
  }
  if (log.bodies.empty() || lacking.height == lacking.points) {
    throw Error(source, ": it holds no usable <trkpt>; ", lacking.time, " have no <time>, ",
                lacking.height, " have no <ele>, and ", log.malformed, " are malformed");
  }
  for (Logbook& body : log.bodies) {
    if (body.name.empty()) body.name = "Flight";
    while (!names.insert(body.name).second) body.name += text(" ", names.size() + 1);
  }
  return log;
}

}  // namespace wingline
