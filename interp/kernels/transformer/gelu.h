#ifndef PICOHLO_INTERP_KERNELS_TRANSFORMER_GELU_H_
#define PICOHLO_INTERP_KERNELS_TRANSFORMER_GELU_H_

#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"
#include "interp/simd/isa.h"

namespace picohlo {

// The step computes the GELU of a dense f32 array. `to` may be `from`.
struct GeluParams {
  Address from;
  Address to;
  // The exact form is x Φ(x). The other approximates Φ with tanh.
  bool is_exact = false;
  Padding<3> padding;
  int tasks = 1;
  // The array is `runs` runs of `period` elements, of each of which a prefix is needed.
  Word runs = 1;
  Word period;
  Prefix needed_runs;
  Prefix needed_elements;
};
extern const StepKernel<GeluParams> kGeluKernel;

PICOHLO_DECLARE_PER_ISA(void RunGelu(const void* params, Frame& frame))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TRANSFORMER_GELU_H_
