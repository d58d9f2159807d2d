// Buffers, their lifetimes, and which of them can share memory.
#ifndef PICOHLO_INTERP_LOWER_SCHEDULE_BUFFER_H_
#define PICOHLO_INTERP_LOWER_SCHEDULE_BUFFER_H_

#include <cstdint>

#include "interp/runtime/prefix.h"

namespace picohlo {

// The positions of a `while` among the steps.
struct LoopSpan {
  int first = 0;
  int last = 0;
  LoopSpan* outer = nullptr;
};

// The memory of one value. Each value has its own; work in place comes from joining buffers whose
// lifetimes do not overlap into a group, which gets one address.
struct Buffer {
  enum class Home : uint8_t { kWorkspace, kReadOnly, kOutput };

  // A buffer that this one's first step may write over, if it is the last step to read it.
  struct Predecessor {
    Buffer* buffer;
    Predecessor* next;
  };

  bool is_used() const { return first >= 0; }

  int64_t bytes = 0;
  // What its elements need.
  int alignment = 1;
  // Where it is live.
  int first = -1;
  int last = -1;
  // A loop that reads it and began after it was written, so that it must last to that loop's end.
  const LoopSpan* read_in = nullptr;
  Predecessor* predecessors = nullptr;
  // It shares its memory with a value that is yet to be written: a loop's next state, or a result.
  bool is_state = false;

  // Another of its group; null for the leader.
  Buffer* joined_to = nullptr;
  Buffer* next_member = nullptr;
  // Of a leader, for the whole group. The members are in order of time.
  Home home = Home::kWorkspace;
  Address address;
  Buffer* first_member = nullptr;
  Buffer* last_member = nullptr;
};

// A place in a buffer that has no address until memory is planned.
struct Region {
  Buffer* buffer = nullptr;
  int64_t byte_offset = 0;
};

// In each run of `period` elements of a value, in row-major order, only a prefix is needed. A
// kernel may leave the rest unwritten. Schedule::BindPrefix() gives it to a step.
struct NeededPrefix {
  int64_t period = 0;
  Prefix prefix;
  Region size;
};

// The first of `prefixes` that cuts this dimension of an array, or null.
inline const NeededPrefix* FindPrefix(List<NeededPrefix> prefixes, Dims dims, int64_t dimension) {
  for (const NeededPrefix& needed : prefixes) {
    if (needed.period == Product(dims.from(static_cast<int>(dimension))) &&
        dims[dimension] % needed.prefix.extent == 0) {
      return &needed;
    }
  }
  return nullptr;
}

Buffer& Leader(Buffer& buffer);

// Puts `later` in the group of `earlier`. It is alone in its own, and begins after all of that one.
void JoinAfter(Buffer& earlier, Buffer& later);

// Joins the groups of two buffers if no value would be lost, and says whether they are one group.
// Lifetimes are final by now.
bool TryJoin(Buffer& a, Buffer& b);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_SCHEDULE_BUFFER_H_
