// Runs a module on both engines and compares them. For tests, see engines.h.
#ifndef PICOHLO_TOOLS_TESTING_DIFFERENTIAL_H_
#define PICOHLO_TOOLS_TESTING_DIFFERENTIAL_H_

#include <optional>
#include <string>
#include <string_view>

#include "tools/testing/engine_options.h"

namespace picohlo::test {

// Evaluates the module as it is written, and compares that with what Compile() makes of it: for one
// thread; for three, with donated inputs in place; with the baseline kernels; and twice more with
// small arrays unrolled. Results and what `outfeed` takes are compared. A program must also not
// depend on its scratch, its weights or what the workspace held, nor write to its inputs or around
// its outputs. Gives the first fault.
std::optional<std::string> FindDisagreement(std::string_view hlo,
                                            const EngineOptions& options = {});

// Fails each allocation of parsing and compiling in turn, in either arena, and then each of the
// reference evaluator's. Each attempt must end in RESOURCE_EXHAUSTED, as must a run with too little
// workspace. Gives the first fault. Its time is quadratic in the size of the module.
std::optional<std::string> FindAllocationFault(std::string_view hlo,
                                               const EngineOptions& options = {});

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_DIFFERENTIAL_H_
