#ifndef PICOHLO_INTERP_REFERENCE_DYNAMIC_STEP_H_
#define PICOHLO_INTERP_REFERENCE_DYNAMIC_STEP_H_

#include "interp/reference/dynamic/values.h"

namespace picohlo::reference {

// It sets or reads run-time sizes, even if every shape is declared static.
bool HandlesSizes(const Instruction& op);

// Interpreter::Evaluate() for shapes of any kind.
StatusOr<Literal> EvaluateSized(SizedValues& values, const Instruction& op, List<Literal> operands);

// An elementwise op with an unranked or unbounded operand.
StatusOr<Literal> EvaluateBroadcasting(SizedValues& values, const Instruction& op,
                                       List<Literal> operands);

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_DYNAMIC_STEP_H_
