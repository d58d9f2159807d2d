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

StatusOr<PlanSize> AssignOffsets(std::span<Lifetime> buffers, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_PLAN_OFFSETS_H_
