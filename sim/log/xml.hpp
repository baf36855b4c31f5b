// What the readers of GPX and KML share.
#pragma once

#include <pugixml.hpp>

#include "sim/log/log.hpp"

namespace wingline {

/// An XML log. One that is cut short is read as far as it goes, with a note.
class XmlFile {
 public:
  /// `fix_tag` is the element that holds a fix. Throws Error if any follow a fault in the XML.
  XmlFile(std::string_view content, std::string_view fix_tag, Log& log);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

  /// The text of a node's <name> in UTF-8, whatever encoding the file declares.
  [[nodiscard]] std::string name_of(const pugi::xml_node& node) const;

 private:
  pugi::xml_document document_;
  std::string encoding_;  // as declared; empty if pugixml has converted the text already
};

/// Whether an element has this name, in any namespace.
bool is_named(const pugi::xml_node& node, std::string_view name);

pugi::xml_node child_named(const pugi::xml_node& parent, std::string_view name);

/// A number with a decimal point or comma; NaN if the text is not one.
double parse_decimal(std::string_view written);

/// Adds a track as a body, or to the body before it if it has the same name and carries on from it.
void add_track(Log& log, Logbook track);

}  // namespace wingline
