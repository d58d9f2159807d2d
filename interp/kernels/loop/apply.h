// Calls a computation once for each element: the way of last resort for `map` and reductions, whose
// computations may hold any op.
#ifndef PICOHLO_INTERP_KERNELS_LOOP_APPLY_H_
#define PICOHLO_INTERP_KERNELS_LOOP_APPLY_H_

#include <cstdint>

#include "interp/runtime/frame.h"

namespace picohlo {

struct Apply {
  struct Operand {
    Address first;
    // There is a stride for each extent, in bytes.
    ImageList<Word> strides;
    Word width;
  };

  // The elements are visited in row-major order.
  ImageList<int64_t> extents;
  // There is one for each of the callee's parameters, and one for each of its results.
  ImageList<Operand> inputs;
  ImageList<Operand> outputs;
  Callee callee;
  // The scratch has room for an int64_t for each extent.
  Address index;
};
extern const StepKernel<Apply> kApplyKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LOOP_APPLY_H_
