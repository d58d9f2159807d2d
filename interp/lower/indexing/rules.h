#ifndef PICOHLO_INTERP_LOWER_INDEXING_RULES_H_
#define PICOHLO_INTERP_LOWER_INDEXING_RULES_H_

#include "hlo/types/accumulator.h"
#include "interp/kernels/sum_order.h"
#include "interp/lower/lowering.h"

namespace picohlo {

Status LowerGather(Lowering& lowering, const Instruction& op, const Instruction& last);
Status LowerScatter(Lowering& lowering, const Instruction& op, const Instruction& last);
Status LowerSelectAndScatter(Lowering& lowering, const Instruction& op, const Instruction& last);

// It is one op on its two parameters, in either order.
inline bool IsJust(const Computation& combiner, Opcode opcode) {
  const Instruction& root = *combiner.root();
  return root.Is(opcode) && root.operand(0)->Is(Opcode::kParameter) &&
         root.operand(1)->Is(Opcode::kParameter) && root.operand(0) != root.operand(1) &&
         !combiner.has_side_effect();
}

// Whether combining up to so many terms with one element, in its own type and in order, would lose
// too much.
inline bool NeedsWideTotals(const Computation& combiner, int64_t terms) {
  const ElementType type = combiner.root()->type();
  const bool sums =
      IsJust(combiner, Opcode::kAdd) ||
      (IsJust(combiner, Opcode::kSubtract) && combiner.root()->operand(0) == combiner.parameter(0));
  if (IsNarrowFloat(type)) {
    return terms > 1 && (sums || IsJust(combiner, Opcode::kMultiply));
  }
  return terms > kMaxSumRun && IsFloat(RealType(type)) && sums;
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_INDEXING_RULES_H_
