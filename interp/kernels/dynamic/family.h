#ifndef PICOHLO_INTERP_KERNELS_DYNAMIC_FAMILY_H_
#define PICOHLO_INTERP_KERNELS_DYNAMIC_FAMILY_H_

#include "interp/lower/lowering.h"

namespace picohlo {

// The custom calls of a padded module: PadToStatic of the entry's array parameters, SliceToDynamic
// for its results, and AssertSizes. It must come before kHostKernels, which takes any custom call.
extern const KernelFamily kDynamicKernels;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_DYNAMIC_FAMILY_H_
