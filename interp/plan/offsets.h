// Gives buffers their offsets in the workspace. It knows only sizes and lifetimes.
#ifndef PICOHLO_INTERP_PLAN_OFFSETS_H_
#define PICOHLO_INTERP_PLAN_OFFSETS_H_

#include <cstdint>
#include <span>

#include "hlo/base/arena.h"

namespace picohlo {

struct Lifetime {
  // Live in both of these steps and all between.
  int first_step = 0;
  int last_step = 0;
  int64_t bytes = 0;
  // A power of two, at most 64.
  int alignment = 1;
  // The result.
  int64_t offset = 0;
};

struct PlanSize {
  int64_t bytes = 0;
  // The most bytes that are live in one step.
  int64_t lower_bound = 0;
};

// Buffers that are live in the same step get disjoint bytes. The same input gives the same plan.
//
// Buffers are placed one by one, each in the tightest gap among those that it meets, in a few
// orders; the best plan is kept. Where too many lifetimes meet for that to take n log n time, one
// sweep over the steps places them instead, less tightly. It borrows under 80 bytes a buffer.
StatusOr<PlanSize> AssignOffsets(std::span<Lifetime> buffers, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_PLAN_OFFSETS_H_
