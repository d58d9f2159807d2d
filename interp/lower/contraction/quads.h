#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_QUADS_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_QUADS_H_

#include "interp/lower/contraction/contraction.h"
#include "interp/lower/contraction/tables.h"

namespace picohlo {

// The fastest that this CPU has and that is exact for all values that the operands can take; null
// if there is none. The contraction has s32 sums, and is not depthwise.
QuadKernel ChooseQuadKernel(Lowering& lowering, const Contraction& contraction);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_QUADS_H_
