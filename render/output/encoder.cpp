#include "render/output/encoder.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <utility>

#include "render/output/sound.hpp"
#include "sim/core/error.hpp"

namespace wingline {
namespace {

/// No shell is involved, and the only names that ffmpeg sees are our temporary ones.
std::string as_file(const PendingFile& file) { return "file:" + file.path().string(); }

}  // namespace

Encoder::Encoder(const std::filesystem::path& path, Size size, const Quality& quality,
                 const Stage& stage, std::size_t first, std::size_t count)
    : output_(path), log_(path), sound_(path) {
  if (size.width % 2 != 0 || size.height % 2 != 0) {
    throw Error("the picture is ", size.width, "x", size.height, "; H.264 needs even sides");
  }
  std::ofstream sound(sound_.path(), std::ios::binary);
  for (std::size_t frame = first; frame < first + count; frame += kSoundRun) {
    const std::vector<float> samples =
        soundtrack(stage, frame, std::min(kSoundRun, first + count - frame));
    sound.write(reinterpret_cast<const char*>(samples.data()),
                static_cast<std::streamsize>(samples.size() * sizeof(float)));
  }
  if (!sound.flush()) throw Error(path.string(), ": cannot write: ", std::strerror(errno));

  // clang-format off
  start(size, stage.fps(), {
      "-f", "f32le", "-ar", text(kSampleRate), "-ac", "2", "-i", as_file(sound_),
      "-vf", "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p",
      "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
      "-c:v", "libx264", "-preset", std::string(quality.preset), "-crf", text(quality.compression),
      "-x264-params", "aq-mode=3",  // spends bits on dark gradients, which would band
      "-c:a", "aac", "-aac_coder", "fast", "-b:a", "160k",
      "-movflags", "+faststart", "-f", "mp4"});
  // clang-format on
}

void Encoder::start(Size size, double fps, const std::vector<std::string>& options) {
  std::vector<std::string> words{"ffmpeg",
                                 "-loglevel",
                                 "error",
                                 "-y",
                                 "-xerror",
                                 "-f",
                                 "rawvideo",
                                 "-pix_fmt",
                                 "rgb0",
                                 "-s",
                                 text(size.width, "x", size.height),
                                 "-r",
                                 text(fps),
                                 "-i",
                                 "pipe:0"};
  words.insert(words.end(), options.begin(), options.end());
  words.push_back(as_file(output_));
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  // A socket, unlike a pipe, lets a write to a dead reader fail without raising SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot start ffmpeg: ", std::strerror(errno));
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log_.path().c_str(), O_WRONLY, 0);
  pid_t process = -1;
  const int failure =
      posix_spawnp(&process, "ffmpeg", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (failure != 0) {
    close(ends[1]);
    throw Error("cannot start ffmpeg: ", std::strerror(failure),
                "; on Debian or Ubuntu install ffmpeg");
  }
  process_ = process;
  frames_ = ends[1];
}

Encoder::~Encoder() {
  if (process_ < 0) return;
  kill(process_, SIGKILL);
  succeeded();
}

void Encoder::write(std::span<const std::uint8_t> pixels) {
  while (!pixels.empty()) {
    const ssize_t sent = send(frames_, pixels.data(), pixels.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) fail();
    if (sent > 0) pixels = pixels.subspan(static_cast<std::size_t>(sent));
  }
}

/// Ends ffmpeg's input and waits for it.
bool Encoder::succeeded() {
  if (process_ < 0) return false;
  close(std::exchange(frames_, -1));
  int status = -1;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = -1;
  return status == 0;
}

void Encoder::fail() {
  succeeded();
  std::string cause;
  std::getline(std::ifstream(log_.path()), cause);
  throw Error(output_.destination().string(),
              ": ffmpeg failed: ", cause.empty() ? "it gave no cause" : cause);
}

void Encoder::finish() {
  // ffmpeg can exit with 0 after a failed write, but it does log it.
  if (!succeeded() || std::filesystem::file_size(log_.path()) > 0) fail();
  output_.commit();
}

}  // namespace wingline
