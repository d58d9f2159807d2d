// Runs a module on both engines and compares them. For tests, see engines.h.
#ifndef PICOHLO_TOOLS_TESTING_DIFFERENTIAL_H_
#define PICOHLO_TOOLS_TESTING_DIFFERENTIAL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "interp/api/custom_call.h"
#include "tools/arrays/compare.h"
#include "tools/arrays/seeded.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {

using arrays::Tolerance;
using arrays::Values;

struct EngineOptions {
  // So many of the first arrays among the parameters are bound as weights.
  int weights = 0;
  bool weights_in_place = false;
  // Of the inputs, and of what `infeed` gives. The default keeps sums exact, needing no tolerance.
  Values values = Values::kSmallIntegers;
  uint64_t seed = 1;
  // Between the engines. Runs of the tiled engine must always have the same bits, NaNs aside.
  Tolerance tolerance;
  // In place of `tolerance`, for the first so many results.
  std::vector<Tolerance> result_tolerances;
  // Each must be part of the kernel name of some step; and of none.
  std::vector<std::string> kernels;
  std::vector<std::string> absent_kernels;
  List<CustomCall> custom_calls;
  // Of each arena.
  size_t arena_bytes = kDefaultArenaBytes;
};

// Evaluates the module as it is written, and compares that with what Compile() makes of it: for one
// thread; for three, with donated inputs in place; and with the baseline kernels. Results and what
// `outfeed` takes are compared. A program must also not depend on its scratch, its weights or what
// the workspace held, nor write to its inputs or around its outputs. Gives the first fault.
std::optional<std::string> FindDisagreement(std::string_view hlo,
                                            const EngineOptions& options = {});

// Fails each allocation of parsing and compiling in turn, in either arena, and then each of the
// reference evaluator's. Each attempt must end in RESOURCE_EXHAUSTED, as must a run with too little
// workspace. Gives the first fault. Its time is quadratic in the size of the module.
std::optional<std::string> FindAllocationFault(std::string_view hlo,
                                               const EngineOptions& options = {});

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_DIFFERENTIAL_H_
