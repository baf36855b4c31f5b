// Which files an output may replace.
#pragma once

#include <filesystem>
#include <string>

namespace wingline {

enum class Replace {
  kOwnFiles,  // only a file that Wingline wrote, or an empty one
  kAnyFile,
};

/// Whether a file bears the mark that Wingline leaves in each kind of output. It goes by content,
/// so a file may be renamed or copied. Another program's save nearly always removes the mark.
bool written_by_wingline(const std::filesystem::path& path);

/// A file's CRC-32, in decimal.
std::string checksum_of(const std::filesystem::path& path);

}  // namespace wingline
