#include "passes/pipeline.h"

#include "hlo/base/float_environment.h"
#include "hlo/shapes/verifier.h"

namespace picohlo {

Status RunPasses(Module& module, List<Pass> passes, bool verify,
                 FunctionRef<void(std::string_view)> on_change) {
  const ScopedFloatEnvironment float_environment;
  for (const Pass& pass : passes) {
    const StatusOr<bool> changed = pass.Run(module);
    if (!changed.ok()) return Prefixed(module.arena(), changed.status(), "pass ", pass.name, ": ");
    if (on_change && *changed) on_change(pass.name);
    if (!verify || !*changed) continue;
    if (const Status status = Verify(module); !status.ok()) {
      return Internal(module.arena(), "pass ", pass.name, " broke the module: ", status.message());
    }
  }
  return module.arena().status();
}

}  // namespace picohlo
