#ifndef PICOHLO_PASSES_PIPELINE_H_
#define PICOHLO_PASSES_PIPELINE_H_

#include <string_view>

#include "hlo/base/function_ref.h"
#include "passes/pass.h"

namespace picohlo {

// Runs each pass once, in order, on a verified module. With `verify` it checks the module after
// each pass that changed it, and an error names that pass. `on_change` is told their names.
Status RunPasses(Module& module, List<Pass> passes, bool verify = false,
                 FunctionRef<void(std::string_view)> on_change = {});

}  // namespace picohlo

#endif  // PICOHLO_PASSES_PIPELINE_H_
