#include "passes/constant_folding.h"

#include "interp/reference/evaluator.h"
#include "passes/support/folder.h"

namespace picohlo {

StatusOr<bool> FoldConstants(Module& module) {
  return FoldWith(module, [](const Instruction& op, List<Literal> operands, Arena& arena) {
    return EvaluateInstruction(op, operands, arena);
  });
}

}  // namespace picohlo
