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

StatusOr<BoundCall> BindCall(List<CustomCall> registry, CustomCallSite site, Arena& persistent,
                             Arena& arena) {
  PICOHLO_ASSIGN_OR_RETURN(const CustomCall* function,
                           FindCustomCall(registry, site.target, arena));
  if (function->run == nullptr) return InvalidArgument(arena, "its `run` function is null");
  site.settings = persistent.NewArray<int64_t>(kCustomCallSettings);
  PICOHLO_RETURN_IF_ERROR(persistent.status());
  BoundCall call = {*function, site};
  if (function->prepare == nullptr) return call;
  PICOHLO_ASSIGN_OR_RETURN(call.scratch_bytes, function->prepare(site, function->context, arena));
  if (const uint64_t bytes = call.scratch_bytes; bytes > uint64_t{kMaxElements}) {
    return ResourceExhausted(arena, "it asks for ", bytes, " bytes of scratch");
  }
  return call;
}

}  // namespace picohlo
