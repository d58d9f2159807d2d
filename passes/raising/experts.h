#ifndef PICOHLO_PASSES_RAISING_EXPERTS_H_
#define PICOHLO_PASSES_RAISING_EXPERTS_H_

#include <cstdint>

#include "passes/pass.h"

namespace picohlo {

// What lowering knows of the kernels.
struct ExpertsOptions {
  // The most elements that they take in one array.
  int64_t max_elements = kMaxElements;
  // It is false if bound weights stay in place, so that quantised ones cannot be packed.
  bool packs_weights = true;
};

// Whether a `ragged-dot` is float rows times a stack of matrices, which is what the kernels take.
bool IsProductOfExperts(const Instruction& op, int64_t max_elements);

// Writes a product with weights that a run chooses as such a `ragged-dot`, so that only those are
// read. It knows a `gather` or `dynamic-slice` of a constant stack, and the masked `dot` that JAX
// makes of `lax.ragged_dot` for a CPU. Any other `ragged-dot` becomes a masked `dot`.
StatusOr<bool> RaiseExpertsWith(Module& module, const ExpertsOptions& options);
inline StatusOr<bool> RaiseExperts(Module& module) { return RaiseExpertsWith(module, {}); }

inline constexpr Pass kExpertsRaising =
    MakePass<RaiseExperts>("raise-experts", "Writes products with chosen weights as ragged-dot");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_RAISING_EXPERTS_H_
