// Lets a caller stop long work, as Ctrl-C must.
#pragma once

#include <functional>

namespace wingline {

/// While it lives, long work on this thread calls `check` some fifty times a second. To stop the
/// work, `check` throws.
class Interruptible {
 public:
  explicit Interruptible(std::function<void()> check);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

 private:
  std::function<void()> outer_;
};

/// Long loops call this wherever they may be abandoned.
void allow_interrupt();

}  // namespace wingline
