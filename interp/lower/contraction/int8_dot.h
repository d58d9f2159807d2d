#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_INT8_DOT_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_INT8_DOT_H_

#include "interp/lower/contraction/contraction.h"
#include "interp/lower/contraction/gemm_family.h"

namespace picohlo {

// The first 4-way int8 dot among `rows` that the target allows, and that is exact for all values
// that the operands can take. There may be none. The contraction is not depthwise.
GemmChoice ChooseInt8Dot(Lowering& lowering, const Contraction& contraction,
                         List<Microkernel> rows);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_INT8_DOT_H_
