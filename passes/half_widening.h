#ifndef PICOHLO_PASSES_HALF_WIDENING_H_
#define PICOHLO_PASSES_HALF_WIDENING_H_

#include "passes/pass.h"

namespace picohlo {

// Computes the layers of a bf16 or f16 network in f32, where they get the kernels and fusions that
// f32 has. Inputs, results, caches and weights keep their types.
//
// It leaves out roundings after a large dot or convolution, whose own result may already be a unit
// off. A value is unrounded for all its users or for none, so the result is one that the program
// could give if those roundings happened to be exact. docs/numerics.md says which ones stay.
StatusOr<bool> WidenHalves(Module& module);

inline constexpr Pass kHalfWidening =
    MakePass<WidenHalves>("widen-halves", "Computes the layers of a bf16 or f16 network in f32");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_HALF_WIDENING_H_
