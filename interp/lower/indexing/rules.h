#ifndef PICOHLO_INTERP_LOWER_INDEXING_RULES_H_
#define PICOHLO_INTERP_LOWER_INDEXING_RULES_H_

#include <optional>

#include "hlo/analysis/reducers.h"
#include "hlo/types/accumulator.h"
#include "interp/kernels/indexing/wide_totals.h"
#include "interp/lower/lowering.h"
#include "interp/math/sum_order.h"

namespace picohlo {

Status LowerGather(Lowering& lowering, const Instruction& op);
Status LowerScatter(Lowering& lowering, const Instruction& op);
Status LowerSelectAndScatter(Lowering& lowering, const Instruction& op);

// The op that a kernel can apply in place of calling this computation, if there is one.
inline std::optional<Combiner> FindCombiner(const Computation& callee) {
  const Instruction* op = SoleOp(callee);
  if (op == nullptr) return std::nullopt;
  if (op->Is(Opcode::kAdd)) return Combiner::kAdd;
  if (op->Is(Opcode::kMaximum)) return Combiner::kMaximum;
  if (op->Is(Opcode::kMinimum)) return Combiner::kMinimum;
  if (op->Is(Opcode::kMultiply)) return Combiner::kMultiply;
  if (op->Is(Opcode::kSubtract) && op->operand(0) == callee.parameter(0))
    return Combiner::kSubtract;
  return std::nullopt;
}

// Whether combining up to so many terms with one element, in its own type and in order, would lose
// too much.
inline bool NeedsWideTotals(Combiner combiner, ElementType type, int64_t terms) {
  const bool sums = combiner == Combiner::kAdd || combiner == Combiner::kSubtract;
  if (IsNarrowFloat(type)) return terms > 1 && (sums || combiner == Combiner::kMultiply);
  return terms > kMaxSumRun && IsFloat(RealType(type)) && sums;
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_INDEXING_RULES_H_
