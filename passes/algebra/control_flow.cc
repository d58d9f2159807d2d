#include "hlo/match/match.h"
#include "passes/algebra/rewrites.h"

namespace picohlo::algebra {
namespace {

// The branch becomes a call, so that the inliner's limit on growth holds for it too.
Instruction* TakeBranch(Builder& b, Instruction* op) {
  const Instruction* selector = op->operand(0);
  const int last = op->callees().size() - 1;
  int64_t branch = last;
  if (selector->Is(Opcode::kConstant)) {
    const int64_t number = selector->literal().GetInteger();
    if (selector->type() == ElementType::kPred) {
      branch = number != 0 ? 0 : 1;
    } else if (number >= 0 && number < last) {
      branch = number;
    }
  } else if (last > 0) {
    return nullptr;
  }
  return b.Op(op->shape(), Opcode::kCall, {op->operand(1 + branch)}, {}, {op->callee(branch)});
}

Instruction* SkipLoop(Instruction* op) {
  const Computation* condition = op->callee(0);
  return IsSplatOf(condition->root(), 0) && !condition->has_side_effect() ? op->operand(0)
                                                                          : nullptr;
}

}  // namespace

Instruction* SimplifyControlFlow(Builder& b, Instruction* op) {
  if (op->Is(Opcode::kConditional)) return TakeBranch(b, op);
  return op->Is(Opcode::kWhile) ? SkipLoop(op) : nullptr;
}

}  // namespace picohlo::algebra
