// The kernel families of `dot` and `convolution`.
#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_FAMILIES_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_FAMILIES_H_

#include "interp/lower/lowering.h"

namespace picohlo {

// SIMD kernels for f32, f64, f16, bf16 and narrow integers, with up to three spatial dimensions.
// It leaves the rest to the general family, which is listed after it.
extern const KernelFamily kFastContractionKernels;

// One small kernel for every element type and attribute.
extern const KernelFamily kGeneralContractionKernels;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_CONTRACTION_FAMILIES_H_
