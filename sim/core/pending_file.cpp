#include "sim/core/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>
#include <utility>

#include "sim/core/error.hpp"

namespace wingline {

namespace fs = std::filesystem;

PendingFile::PendingFile(fs::path destination) : destination_(std::move(destination)) {
  std::error_code failure;
  if (!destination_.has_filename() ||
      (fs::exists(destination_, failure) && !fs::is_regular_file(destination_, failure))) {
    throw Error(destination_.string(), ": cannot write: it is a folder or a device, not a file");
  }
  const fs::path folder = fs::absolute(destination_).parent_path();
  fs::create_directories(folder, failure);
  if (failure) throw Error(destination_.string(), ": cannot write: ", failure.message());
  temporary_ = folder / text(".wingline-", getpid(), "-", std::random_device{}(), ".part");
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw Error(destination_.string(), ": cannot write: ", std::strerror(errno));
}

PendingFile::~PendingFile() {
  close(descriptor_);
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void PendingFile::commit() {
  if (fsync(descriptor_) != 0 || std::rename(temporary_.c_str(), destination_.c_str()) != 0) {
    throw Error(destination_.string(), ": cannot write: ", std::strerror(errno));
  }
}

void refuse_overwrite(const fs::path& input, const fs::path& output) {
  std::error_code absent;
  if (fs::equivalent(input, output, absent)) {
    throw Error(output.string(), ": this is the input; name another file for the output");
  }
}

}  // namespace wingline
