#ifndef PICOHLO_INTERP_KERNELS_SORTING_FAMILY_H_
#define PICOHLO_INTERP_KERNELS_SORTING_FAMILY_H_

#include "interp/lower/lowering.h"

namespace picohlo {

// `sort` and `topk`.
extern const KernelFamily kSortingKernels;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_SORTING_FAMILY_H_
