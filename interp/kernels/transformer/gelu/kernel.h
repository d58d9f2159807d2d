#ifndef PICOHLO_INTERP_KERNELS_TRANSFORMER_GELU_KERNEL_H_
#define PICOHLO_INTERP_KERNELS_TRANSFORMER_GELU_KERNEL_H_

#include <cstddef>

#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"
#include "interp/simd/isa.h"

namespace picohlo {

// GELU of dense f32. `to` may be `from`.
struct Gelu {
  Address from;
  Address to;
  // x Φ(x), or else the approximation of Φ by tanh.
  bool is_exact = false;
  int tasks = 1;
  // The array is `runs` runs of `period` elements, of each of which a prefix is needed.
  ptrdiff_t runs = 1;
  ptrdiff_t period = 0;
  Prefix needed_runs;
  Prefix needed_elements;
};

PICOHLO_DECLARE_PER_ISA(void RunGelu(const void* params, Frame& frame))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TRANSFORMER_GELU_KERNEL_H_
