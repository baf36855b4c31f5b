#include "sim/core/interrupt.hpp"

#include <chrono>
#include <utility>

namespace wingline {
namespace {

using Clock = std::chrono::steady_clock;

thread_local std::function<void()> current;
thread_local Clock::time_point due;

}  // namespace

Interruptible::Interruptible(std::function<void()> check)
    : outer_(std::exchange(current, std::move(check))) {}

Interruptible::~Interruptible() { current = std::move(outer_); }

void allow_interrupt() {
  if (!current || Clock::now() < due) return;
  due = Clock::now() + std::chrono::milliseconds(20);
  current();
}

}  // namespace wingline
