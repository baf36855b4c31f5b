// From what the user wrote to one TOML document that needs no other file.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>

#include "sim/scenario/scenario.hpp"

namespace wingline {

/// Parses TOML; messages call it `name`.
toml::table parse_document(std::string_view content, const std::string& name);

/// Reads a scenario, fills in the defaults and its airframes, and applies the overrides.
toml::table resolve_document(const std::string& source, const LoadOptions& options);

}  // namespace wingline
