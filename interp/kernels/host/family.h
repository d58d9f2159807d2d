#ifndef PICOHLO_INTERP_KERNELS_HOST_FAMILY_H_
#define PICOHLO_INTERP_KERNELS_HOST_FAMILY_H_

#include "interp/lower/lowering.h"

namespace picohlo {

// `infeed`, `outfeed` and `custom-call`.
extern const KernelFamily kHostKernels;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_HOST_FAMILY_H_
