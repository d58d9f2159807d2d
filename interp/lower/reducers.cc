#include "interp/lower/reducers.h"

#include "hlo/analysis/reducers.h"
#include "hlo/match/match.h"
#include "interp/lower/fusion/fuser.h"

namespace picohlo {
namespace {

// Whether some value that a chain of selects may give is max(a, b) + log1p(exp(...)).
bool MaySelectLogAddExp(Instruction* value, const Computation& reducer, int& budget) {
  if (--budget < 0) return false;
  if (value->Is(Opcode::kSelect)) {
    return MaySelectLogAddExp(value->operand(1), reducer, budget) ||
           MaySelectLogAddExp(value->operand(2), reducer, budget);
  }
  const auto of_both = [&](Opcode opcode) {
    return
        [&, opcode](Instruction* op) { return op->Is(opcode) && HasBothParameters(op, reducer); };
  };
  const auto larger = of_both(Opcode::kMaximum);
  const auto gap = m::AnyOf(m::Op(Opcode::kNegate, m::Op(Opcode::kAbs, of_both(Opcode::kSubtract))),
                            m::Op(Opcode::kSubtract, of_both(Opcode::kMinimum), larger));
  return Match(value, m::Op(Opcode::kAdd, larger, m::Op(Opcode::kLog1p, m::Op(Opcode::kExp, gap))));
}

}  // namespace

Opcode CombinerOf(const Computation& reducer, int result) {
  const Instruction* op = CombiningOp(reducer, result);
  const bool is_simple = op != nullptr && Info(op->opcode()).Has(OpInfo::kCommutative) &&
                         (!IsComplex(op->type()) || op->Is(Opcode::kAdd));
  return is_simple ? op->opcode() : Opcode::kCopy;
}

bool OnlySelects(const Computation& reducer) {
  const Instruction* root = reducer.root();
  const int count = reducer.parameter_count() / 2;
  if (count < 2 || !root->Is(Opcode::kTuple) || !Fuser::CanInline(reducer)) return false;
  for (int i = 0; i < count; ++i) {
    const Instruction* result = root->operand(i);
    if (!result->Is(Opcode::kSelect) || !HasBothParameters(result, reducer, i)) return false;
  }
  return true;
}

bool IsLogAddExp(const Computation& reducer) {
  // Producers guard against NaN and infinities with a select or two.
  int budget = 8;
  return reducer.parameter_count() == 2 && Fuser::CanInline(reducer) &&
         MaySelectLogAddExp(reducer.root(), reducer, budget);
}

}  // namespace picohlo
