#include "tools/testing/allocation_sweep.h"

#include <algorithm>

#include "tools/arrays/compare.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {

std::optional<std::string> SweepAllocations(FunctionRef<Status(Arena&)> attempt,
                                            size_t arena_bytes) {
  HeapArena whole(arena_bytes);
  if (const Status status = attempt(whole); !status.ok()) {
    return arrays::Concat({"with no allocation failing: ", status});
  }
  const int64_t count = whole.allocation_count();
  // Under ASan, making an arena takes time in proportion to its size.
  const size_t enough = std::min(2 * whole.peak_bytes() + 4096, arena_bytes);
  const std::span<std::byte> bytes = whole.Release().first(enough);
  for (int64_t failing = 0; failing < count; ++failing) {
    Arena arena(bytes);
    arena.FailAllocation(failing);
    if (const Status status = attempt(arena); status.code() != StatusCode::kResourceExhausted) {
      return arrays::Concat({"with allocation ", failing, " of ", count, " failing: ", status});
    }
  }
  return std::nullopt;
}

}  // namespace picohlo::test
