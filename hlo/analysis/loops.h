// Which elements of a loop's state are invariant.
#ifndef PICOHLO_HLO_ANALYSIS_LOOPS_H_
#define PICOHLO_HLO_ANALYSIS_LOOPS_H_

#include <cstdint>

#include "hlo/ir/computation.h"

namespace picohlo {

// The index that `op` takes from `tuple`, or -1 if it is not a get-tuple-element of that.
inline int64_t ElementIndex(const Instruction* op, const Instruction* tuple) {
  return op->Is(Opcode::kGetTupleElement) && op->operand(0) == tuple ? op->Get(attr::kIndex) : -1;
}

// Whether the body of a `while` gives this element of its state back as it got it. A state that is
// not a tuple counts as element 0. The module need not have been verified.
inline bool PassesAlong(const Computation& body, int64_t element) {
  if (body.parameter_count() != 1) return false;
  const Instruction* state = body.parameter(0);
  const Instruction* root = body.root();
  return root == state || (root->Is(Opcode::kTuple) && element < root->operand_count() &&
                           ElementIndex(root->operand(element), state) == element);
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_ANALYSIS_LOOPS_H_
