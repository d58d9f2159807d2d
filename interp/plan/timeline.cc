#include "interp/plan/timeline.h"

#include <algorithm>
#include <climits>

namespace picohlo::plan {

void Sort(std::span<Keyed> items) {
  const auto is_before = [](const Keyed& a, const Keyed& b) {
    return a.key != b.key ? a.key < b.key : a.buffer < b.buffer;
  };
#if defined(__OPTIMIZE_SIZE__)
  // The order is total, so this smaller and slower sort gives the same one.
  std::make_heap(items.begin(), items.end(), is_before);
  std::sort_heap(items.begin(), items.end(), is_before);
#else
  std::sort(items.begin(), items.end(), is_before);
#endif
}

Timeline::Timeline(std::span<Lifetime> buffers, Arena& arena)
    : buffers_(buffers),
      starts_(arena.AllocateArray<Keyed>(std::ssize(buffers))),
      ends_(arena.AllocateArray<Keyed>(std::ssize(buffers))),
      reach_(arena.AllocateArray<int>(std::ssize(buffers))) {
  if (arena.exhausted()) return;
  for (int i = 0; i < std::ssize(buffers); ++i) {
    if (buffers[i].bytes == 0) continue;
    starts_[size_] = {buffers[i].first_step, i};
    ends_[size_++] = {buffers[i].last_step, i};
  }
  Sort({starts_, starts_ + size_});
  Sort({ends_, ends_ + size_});
  Summarize(0, size_);
}

void Timeline::Replay(FunctionRef<void(int)> begin, FunctionRef<void(int)> end) const {
  for (int begun = 0, ended = 0; begun < size_; ++begun) {
    while (ends_[ended].key < starts_[begun].key) end(ends_[ended++].buffer);
    begin(starts_[begun].buffer);
  }
}

int Timeline::Summarize(int low, int high) {
  if (low == high) return INT_MIN;
  const int middle = low + (high - low) / 2;
  const int below = std::max(Summarize(low, middle), Summarize(middle + 1, high));
  return reach_[middle] = std::max(below, buffers_[starting(middle)].last_step);
}

int Timeline::Find(const Lifetime& lifetime, int low, int high, Keyed* found, int count) const {
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (reach_[middle] < lifetime.first_step) break;
    const Lifetime& other = buffers_[starting(middle)];
    if (other.first_step <= lifetime.last_step) {
      if (other.last_step >= lifetime.first_step && other.offset >= 0) {
        found[count++] = {other.offset, starting(middle)};
      }
      count = Find(lifetime, middle + 1, high, found, count);
    }
    high = middle;
  }
  return count;
}

}  // namespace picohlo::plan
