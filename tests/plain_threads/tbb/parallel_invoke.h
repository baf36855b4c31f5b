// As parallel_for.h.
#pragma once

#include <future>

namespace tbb {

template <class First, class Second>
void parallel_invoke(const First& first, const Second& second) {
  auto thread = std::async(std::launch::async, first);
  second();
  thread.get();
}

}  // namespace tbb
