#pragma once

#include <filesystem>

#include "sim/core/own_files.hpp"

namespace wingline {

/// An output that takes its name only when whole. Write to `path()`, then `commit()`; without a
/// commit the temporary file is removed and whatever bore the name before is untouched. One that a
/// killed process left is removed by the next output to its folder.
class PendingFile {
 public:
  /// Makes missing folders. Throws Error if nothing can be written there, or if `replace` spares
  /// the file that is there. `commit()` asks that again.
  explicit PendingFile(std::filesystem::path destination, Replace replace = Replace::kOwnFiles);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  [[nodiscard]] const std::filesystem::path& path() const { return temporary_; }
  [[nodiscard]] const std::filesystem::path& destination() const { return destination_; }

  /// Flushes the file to disk and renames it into place.
  void commit();

 private:
  std::filesystem::path destination_;
  Replace replace_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

/// Throws Error if the disk that `output` is to be on has fewer than `bytes` free.
void require_room(const std::filesystem::path& output, double bytes);

/// Throws Error if `output` is a folder or a device, or a file that `replace` spares.
void require_replaceable(const std::filesystem::path& output, Replace replace);

/// Throws Error if writing `output` would replace `input`.
void refuse_overwrite(const std::filesystem::path& input, const std::filesystem::path& output);

}  // namespace wingline
