#ifndef PICOHLO_INTERP_REFERENCE_OPS_ELEMENTWISE_H_
#define PICOHLO_INTERP_REFERENCE_OPS_ELEMENTWISE_H_

#include <cstddef>

#include "hlo/ir/instruction.h"

namespace picohlo::reference {

inline constexpr int kMaxElementwiseOperands = 3;

// Applies an elementwise op other than `convert` to the elements at `x`, one for each operand.
// `type` is that of the last operand.
void EvaluateElement(const Instruction& op, ElementType type, const std::byte* const* x,
                     std::byte* result);

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_OPS_ELEMENTWISE_H_
