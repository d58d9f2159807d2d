// Shape refinement: a module with symbolic sizes, specialised to the sizes at hand.
#ifndef PICOHLO_PASSES_REFINEMENT_REFINEMENT_H_
#define PICOHLO_PASSES_REFINEMENT_REFINEMENT_H_

#include <cstdint>

#include "hlo/ir/module.h"

namespace picohlo {

// What one input array will be.
struct InputShape {
  // Its actual dimensions. They may be left out if the module has no `?` or `*` for it.
  Dims dims;
  // The elements of a dimension variable: a small integer input from which sizes are computed. It
  // stays an input, but the module then ignores it and has these instead. Empty for other inputs.
  List<int64_t> values;
};

// The most elements that a dimension variable, or any array computed on the way to a size, may
// have.
inline constexpr int kMaxSizeElements = 2 * kMaxRank;

// Whether it has ops that nothing can compile or evaluate until RefineShapes(). Elementwise ops on
// `?` and `*` arrays are not among those: see docs/unranked.md.
bool NeedsRefinement(const Module& module);

// Gives every `?` dimension and unranked array its size, folds the arithmetic on sizes, makes
// StableHLO's dynamic ops static, and checks its shape assertions. Bounded dimensions stay.
// `inputs` are for the first arrays among the entry's parameters, with tuples flattened.
//
// Shapes that the module refuses are INVALID_ARGUMENT. A size that depends on the elements of an
// input that has no `values` is FAILED_PRECONDITION. After an error the module must not be used.
Status RefineShapes(Module& module, List<InputShape> inputs = {});

}  // namespace picohlo

#endif  // PICOHLO_PASSES_REFINEMENT_REFINEMENT_H_
