#ifndef PICOHLO_INTERP_KERNELS_RANDOM_FAMILY_H_
#define PICOHLO_INTERP_KERNELS_RANDOM_FAMILY_H_

#include "interp/lower/lowering.h"

namespace picohlo {

// `rng` and `rng-bit-generator`.
extern const KernelFamily kRandomKernels;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_RANDOM_FAMILY_H_
