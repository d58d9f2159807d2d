#ifndef PICOHLO_INTERP_KERNELS_INDEXING_RULES_H_
#define PICOHLO_INTERP_KERNELS_INDEXING_RULES_H_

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

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_INDEXING_RULES_H_
