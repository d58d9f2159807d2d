// The shapes of the entry's parameters, from the marks and the input shapes.
#ifndef PICOHLO_PASSES_BOUNDING_PARAMETERS_H_
#define PICOHLO_PASSES_BOUNDING_PARAMETERS_H_

#include "passes/bounding/constraints.h"
#include "passes/dynamic/options.h"
#include "passes/refinement/refinement.h"

namespace picohlo::bounding {

// Solves the constraints, and gives `inputs` with a size or a bound for each `?` dimension. The
// result lies in `arena`.
StatusOr<List<InputShape>> BoundParameters(const Computation& entry, List<DynamicMark> marks,
                                           List<InputShape> inputs, Constraints& constraints,
                                           Arena& arena);

// Whether a run chooses its size.
inline bool IsDynamic(const Dimension& dimension) {
  return dimension.mark >= 0 || !dimension.range.is_point();
}

}  // namespace picohlo::bounding

#endif  // PICOHLO_PASSES_BOUNDING_PARAMETERS_H_
