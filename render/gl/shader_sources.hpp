#pragma once

#include <string_view>

namespace wingline::gl {

/// The text of a file in render/shaders; empty if there is none of that name.
std::string_view shader_source(std::string_view name);

}  // namespace wingline::gl
