#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "render/quality.hpp"
#include "render/stage.hpp"
#include "sim/core/pending_file.hpp"

namespace wingline {

/// Sends RGBA frames through ffmpeg into one file, which takes its name at `finish()`.
/// Any failure throws Error.
class Encoder {
 public:
  /// An H.264 film of `count` frames of the stage from `first` on, with their sound.
  Encoder(const std::filesystem::path& path, Size size, const Quality& quality, const Stage& stage,
          std::size_t first, std::size_t count);

  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder();

  void write(std::span<const std::uint8_t> pixels);
  void finish();

 private:
  void start(Size size, double fps, const std::vector<std::string>& options);
  bool succeeded();
  [[noreturn]] void fail();

  PendingFile output_;
  PendingFile log_;    // never committed
  PendingFile sound_;  // likewise
  pid_t process_ = -1;
  int frames_ = -1;  // a socket to ffmpeg's standard input
};

}  // namespace wingline
