// What every reader of users' files needs.
#pragma once

#include <filesystem>
#include <string>

namespace wingline {

/// All of a file. Throws Error if it cannot be read, or has more than `most` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t most);

std::string lower_case(std::string text);

}  // namespace wingline
