// The elementwise ops whose result has the kind of their operands, on one element. A unary op
// ignores `b`. The verifier has checked that the op takes the type.
#ifndef PICOHLO_INTERP_REFERENCE_OPS_ARITHMETIC_H_
#define PICOHLO_INTERP_REFERENCE_OPS_ARITHMETIC_H_

#include "hlo/ir/opcode.h"

namespace picohlo::reference {

// `type` is that of the operands, and of the result but for `abs`, `real` and `imag` of a complex
// number. A narrow float is computed in f32 and rounded. `result` may be an operand.
void Arithmetic(Opcode opcode, ElementType type, const void* a, const void* b, void* result);

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_OPS_ARITHMETIC_H_
