#ifndef PICOHLO_INTERP_KERNELS_INDEXING_FAMILY_H_
#define PICOHLO_INTERP_KERNELS_INDEXING_FAMILY_H_

#include "interp/lower/lowering.h"

namespace picohlo {

// `gather`, `scatter` and `select-and-scatter`.
extern const KernelFamily kIndexingKernels;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_INDEXING_FAMILY_H_
