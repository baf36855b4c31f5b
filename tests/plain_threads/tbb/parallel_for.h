// Stands in for oneTBB under ThreadSanitizer, which cannot see how Debian's build of it
// synchronises. Neighbouring items go to different threads, so that any two that share memory are
// seen to.
#pragma once

#include <tbb/blocked_range.h>

#include <algorithm>
#include <future>
#include <vector>

namespace tbb {

template <class Index, class Work>
void parallel_for(Index first, Index last, Index step, const Work& work) {
  constexpr Index kThreads = 3;
  std::vector<std::future<void>> threads;
  for (Index own = first; own < std::min(last, first + kThreads * step); own += step) {
    threads.push_back(std::async(std::launch::async, [=, &work] {
      for (Index i = own; i < last; i += kThreads * step) work(i);
    }));
  }
  for (auto& thread : threads) thread.get();
}

template <class Index, class Work>
void parallel_for(Index first, Index last, const Work& work) {
  parallel_for(first, last, Index{1}, work);
}

template <class Index, class Work>
void parallel_for(const blocked_range<Index>& range, const Work& work) {
  parallel_for(range.begin(), range.end(), range.grainsize(), [&](Index first) {
    work(blocked_range<Index>(first, std::min(first + range.grainsize(), range.end())));
  });
}

}  // namespace tbb
