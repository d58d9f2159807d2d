#ifndef PICOHLO_TOOLS_TESTING_ALLOCATION_SWEEP_H_
#define PICOHLO_TOOLS_TESTING_ALLOCATION_SWEEP_H_

#include <cstddef>
#include <optional>
#include <string>

#include "hlo/base/arena.h"
#include "hlo/base/function_ref.h"

namespace picohlo::test {

// Calls `attempt` with a new arena, where it must succeed, and then once for each allocation that
// it made, with that one failing, where it must give RESOURCE_EXHAUSTED. Gives the first fault.
std::optional<std::string> SweepAllocations(FunctionRef<Status(Arena&)> attempt,
                                            size_t arena_bytes = size_t{4} << 20);

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_ALLOCATION_SWEEP_H_
