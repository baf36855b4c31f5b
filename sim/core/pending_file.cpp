#include "sim/core/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>
#include <utility>

#include "sim/core/error.hpp"

namespace wingline {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kPrefix = ".wingline-";
constexpr std::string_view kSuffix = ".part";

/// A writer holds this lock until it ends, however it ends. It is apart from HDF5's own.
int lock(int descriptor, int command) {
  flock whole{};
  whole.l_type = F_WRLCK;
  return fcntl(descriptor, command, &whole);
}

void clear_leftovers(const fs::path& folder) {
  // Numbered frames would otherwise list their folder once each.
  using Clock = std::chrono::steady_clock;
  thread_local std::pair<fs::path, Clock::time_point> last;
  if (folder == last.first && Clock::now() - last.second < std::chrono::seconds(1)) return;
  last = {folder, Clock::now()};
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator(folder, ignored)) {
    if (!path.filename().string().starts_with(kPrefix) || path.extension() != kSuffix) continue;
    const int descriptor = open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (lock(descriptor, F_OFD_SETLK) == 0) unlink(path.c_str());
    close(descriptor);
  }
}

}  // namespace

void require_replaceable(const fs::path& output, Replace replace) {
  std::error_code failure;
  if (!output.has_filename() ||
      (fs::exists(output, failure) && !fs::is_regular_file(output, failure))) {
    throw Error(output.string(), ": cannot write: it is a folder or a device, not a file");
  }
  if (replace == Replace::kAnyFile || !fs::exists(fs::symlink_status(output, failure))) return;
  if (fs::file_size(output, failure) == 0 || written_by_wingline(output)) return;
  throw Error(output.string(),
              ": this file exists, and Wingline did not write it; name another output, or replace "
              "it with --force (force=True in Python)");
}

PendingFile::PendingFile(fs::path destination, Replace replace)
    : destination_(std::move(destination)), replace_(replace) {
  require_replaceable(destination_, replace_);
  std::error_code failure;
  const fs::path folder = fs::absolute(destination_).parent_path();
  fs::create_directories(folder, failure);
  if (failure) throw Error(destination_.string(), ": cannot write: ", failure.message());
  clear_leftovers(folder);
  // Another process may clear it away before it is locked.
  while (!fs::exists(temporary_, failure)) {
    if (descriptor_ >= 0) close(descriptor_);
    temporary_ = folder / text(kPrefix, getpid(), "-", std::random_device{}(), kSuffix);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0)
      throw Error(destination_.string(), ": cannot write: ", std::strerror(errno));
    lock(descriptor_, F_OFD_SETLKW);
  }
}

PendingFile::~PendingFile() {
  close(descriptor_);
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void PendingFile::commit() {
  require_replaceable(destination_, replace_);
  if (fsync(descriptor_) != 0 || std::rename(temporary_.c_str(), destination_.c_str()) != 0) {
    throw Error(destination_.string(), ": cannot write: ", std::strerror(errno));
  }
}

void require_room(const fs::path& output, double bytes) {
  std::error_code failure;
  fs::path existing = fs::absolute(output);
  while (!fs::exists(existing, failure) && existing.has_relative_path())
    existing = existing.parent_path();
  const auto free = static_cast<double>(fs::space(existing, failure).available);
  if (bytes <= free) return;
  throw Error(output.string(), ": cannot write: it needs at least ", std::ceil(bytes / 1e6),
              " MB of space, and the disk has ", std::floor(free / 1e6), " MB free");
}

void refuse_overwrite(const fs::path& input, const fs::path& output) {
  std::error_code absent;
  if (fs::equivalent(input, output, absent)) {
    throw Error(output.string(), ": this is the input; name another file for the output");
  }
}

}  // namespace wingline
