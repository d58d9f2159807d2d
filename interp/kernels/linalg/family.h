#ifndef PICOHLO_INTERP_KERNELS_LINALG_FAMILY_H_
#define PICOHLO_INTERP_KERNELS_LINALG_FAMILY_H_

#include "interp/lower/lowering.h"

namespace picohlo {

// `fft`, `cholesky` and `triangular-solve`.
extern const KernelFamily kLinalgKernels;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LINALG_FAMILY_H_
