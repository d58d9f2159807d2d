#include "interp/api/custom_call.h"

namespace picohlo {

StatusOr<const CustomCall*> FindCustomCall(List<CustomCall> registry, std::string_view target,
                                           Arena& arena) {
  for (int i = registry.size() - 1; i >= 0; --i) {
    if (registry[i].target == target) return &registry[i];
  }
  if (target.starts_with("xla_") && target.find("python") != std::string_view::npos) {
    return Unimplemented(
        arena, "custom call \"", target,
        "\" calls back into Python: remove jax.debug.print, jax.debug.callback, "
        "jax.pure_callback and io_callback from the function, and export it again");
  }
  return Unimplemented(arena, "custom call \"", target,
                       "\" is not registered: add it to the options' custom_calls");
}

}  // namespace picohlo
