// What a reducer computes. A reducer is the computation that a reduce, a scatter or an all-reduce
// applies: it takes the n values so far and then n new ones, and gives n results.
#ifndef PICOHLO_HLO_ANALYSIS_REDUCERS_H_
#define PICOHLO_HLO_ANALYSIS_REDUCERS_H_

#include "hlo/ir/computation.h"

namespace picohlo {

// Whether the operands of `op` include the two parameters that this result combines.
inline bool HasBothParameters(const Instruction* op, const Computation& reducer, int result = 0) {
  return op->operands().Contains(reducer.parameter(result)) &&
         op->operands().Contains(reducer.parameter(reducer.parameter_count() / 2 + result));
}

// The binary op that makes this result from its own two parameters, in either order. It is null if
// the result is made in another way, or if the reducer has a side effect.
inline const Instruction* CombiningOp(const Computation& reducer, int result) {
  const Instruction* root = reducer.root();
  const Instruction* op = root->Is(Opcode::kTuple) ? root->operand(result) : root;
  const bool combines = op->operand_count() == 2 && HasBothParameters(op, reducer, result);
  return combines && !reducer.has_side_effect() ? op : nullptr;
}

// The same op, if it is the root of a reducer that has one result; otherwise null.
inline const Instruction* SoleOp(const Computation& reducer) {
  const bool is_single = reducer.parameter_count() == 2 && !reducer.root()->Is(Opcode::kTuple);
  return is_single ? CombiningOp(reducer, 0) : nullptr;
}

// Whether the reducer is just this op on its two parameters, in either order.
inline bool ReducesBy(const Computation& reducer, Opcode opcode) {
  return reducer.root()->Is(opcode) && SoleOp(reducer) != nullptr;
}

// Whether op(x, x) is x, so that a reduction may take a term more than once.
constexpr bool IsIdempotent(Opcode opcode) {
  return opcode == Opcode::kMaximum || opcode == Opcode::kMinimum || opcode == Opcode::kAnd ||
         opcode == Opcode::kOr;
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_ANALYSIS_REDUCERS_H_
