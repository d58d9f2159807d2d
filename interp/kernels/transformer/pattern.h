#ifndef PICOHLO_INTERP_KERNELS_TRANSFORMER_PATTERN_H_
#define PICOHLO_INTERP_KERNELS_TRANSFORMER_PATTERN_H_

#include "hlo/base/list.h"
#include "hlo/ir/instruction.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// Claims the ops between `inputs` and `last`, for a rule's `claim_before`. Uniform constants count
// as inputs. It claims nothing, and gives false, if anything else needs one of those ops.
bool ClaimBetween(Lowering& lowering, List<const Instruction*> inputs, const Instruction& last);

// Whether every element of an f32 `value` is one constant, and which.
bool IsUniform(Instruction* value, float& number);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TRANSFORMER_PATTERN_H_
