// Calls a computation once for each element: the way of last resort for `map` and reductions, whose
// computations may hold any op.
#ifndef PICOHLO_INTERP_KERNELS_LOOP_APPLY_H_
#define PICOHLO_INTERP_KERNELS_LOOP_APPLY_H_

#include <cstddef>
#include <cstdint>

#include "interp/runtime/frame.h"

namespace picohlo {

struct Apply {
  struct Operand {
    Address first;
    // In bytes, one for each extent.
    const ptrdiff_t* strides = nullptr;
    size_t width = 0;
  };

  // Visited in row-major order.
  List<int64_t> extents;
  // One for each of the callee's parameters, and one for each of its results.
  List<Operand> inputs;
  List<Operand> outputs;
  Callee callee;
  // Room for an int64_t for each extent.
  Address index;
};
void RunApply(const Apply& apply, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LOOP_APPLY_H_
