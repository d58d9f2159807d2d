#ifndef PICOHLO_PASSES_DYNAMIC_DIMENSION_SIMPLIFIER_H_
#define PICOHLO_PASSES_DYNAMIC_DIMENSION_SIMPLIFIER_H_

#include "passes/pass.h"

namespace picohlo {

// Undoes the packing of sizes into vectors, so that inference can see which sizes are the same:
// nested concatenates, a slice of a concatenate, a reshape of a broadcast scalar, pairs of
// reshapes, and converts and reshapes that change nothing. It is safe before the padder.
StatusOr<bool> SimplifyDimensions(Module& module);

inline constexpr Pass kDimensionSimplifier = MakePass<SimplifyDimensions>(
    "simplify-dimensions", "Cleans up the arithmetic on the sizes of dynamic dimensions");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_DYNAMIC_DIMENSION_SIMPLIFIER_H_
