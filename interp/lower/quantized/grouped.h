// The rules for a `grouped-dot`, and for a `gather` of the weights that it has packed.
#ifndef PICOHLO_INTERP_LOWER_QUANTIZED_GROUPED_H_
#define PICOHLO_INTERP_LOWER_QUANTIZED_GROUPED_H_

#include "interp/lower/lowering.h"

namespace picohlo::quantized {

Status LowerGroupedDot(Lowering& lowering, const Instruction& op);

bool TakesTiedEmbedding(Lowering& lowering, const Instruction& gather);

}  // namespace picohlo::quantized

#endif  // PICOHLO_INTERP_LOWER_QUANTIZED_GROUPED_H_
