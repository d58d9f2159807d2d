#ifndef PICOHLO_INTERP_PLAN_TIMELINE_H_
#define PICOHLO_INTERP_PLAN_TIMELINE_H_

#include <cstdint>
#include <span>

#include "hlo/base/arena.h"
#include "hlo/base/function_ref.h"
#include "interp/plan/offsets.h"

namespace picohlo::plan {

// A buffer's index, with something to sort it by.
struct Keyed {
  int64_t key = 0;
  int buffer = 0;
};

// By key, and then by buffer.
void Sort(std::span<Keyed> items);

// The buffers that are not empty, in order of time. Check the arena's status before using it.
class Timeline {
 public:
  Timeline(std::span<Lifetime> buffers, Arena& arena);

  std::span<Lifetime> buffers() const { return buffers_; }
  int size() const { return size_; }
  // The buffer that is the i-th to begin.
  int starting(int i) const { return starts_[i].buffer; }

  // Calls these as each buffer begins and ends, up to the last beginning.
  void Replay(FunctionRef<void(int)> begin, FunctionRef<void(int)> end) const;

  // Writes the buffers that are live with `lifetime` and have an offset of 0 or more, keyed by that
  // offset, and gives their number.
  int FindPlacedNeighbors(const Lifetime& lifetime, Keyed* found) const {
    return Find(lifetime, 0, size_, found, 0);
  }

 private:
  int Summarize(int low, int high);
  int Find(const Lifetime& lifetime, int low, int high, Keyed* found, int count) const;

  std::span<Lifetime> buffers_;
  Keyed* starts_;
  Keyed* ends_;
  // `starts_` is a search tree with each range's middle as its root. This is each one's last step.
  int* reach_;
  int size_ = 0;
};

// Places each buffer as it begins, in some gap that the live ones leave, and gives the bytes used.
StatusOr<int64_t> PlaceBySweep(const Timeline& timeline, Arena& arena);

}  // namespace picohlo::plan

#endif  // PICOHLO_INTERP_PLAN_TIMELINE_H_
