// Which files an output may replace.
#pragma once

#include <cstdint>
#include <filesystem>

namespace wingline {

enum class Replace {
  kOwnFiles,  // only a file that Wingline wrote, or an empty one
  kAnyFile,
};

/// Whether a file bears the mark that Wingline leaves in each kind of output. It goes by content,
/// so a file may be renamed or copied. Another program's save nearly always removes the mark.
bool written_by_wingline(const std::filesystem::path& path);

/// The CRC-32 of a file that Wingline wrote; -1 for any other.
std::int64_t checksum_if_own(const std::filesystem::path& path);

}  // namespace wingline
