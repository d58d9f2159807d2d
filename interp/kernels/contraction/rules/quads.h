#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_RULES_QUADS_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_RULES_QUADS_H_

#include "interp/kernels/contraction/rules/contraction.h"
#include "interp/kernels/contraction/tables.h"

namespace picohlo {

// The fastest that this CPU has and that is exact for all values that the operands can take; null
// if there is none. The contraction has s32 sums, and is not depthwise.
QuadKernel ChooseQuadKernel(Lowering& lowering, const Contraction& contraction);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_CONTRACTION_RULES_QUADS_H_
