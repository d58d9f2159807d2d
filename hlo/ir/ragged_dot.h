#ifndef PICOHLO_HLO_IR_RAGGED_DOT_H_
#define PICOHLO_HLO_IR_RAGGED_DOT_H_

#include <cstdint>

#include "hlo/ir/instruction.h"

namespace picohlo {

// How the dimensions of a `ragged-dot` take part in it. Its third operand has the sizes of the
// groups that the ragged dimension of the left operand is cut into.
struct RaggedDotDims {
  enum class Mode : uint8_t {
    // Each group meets its own slice of the right operand, along that one's group dimension.
    kNonContracting,
    // Each group gives its own slice of the result, along a new first dimension.
    kContracting,
    // The groups change nothing.
    kBatch,
  };

  // The op has one ragged dimension, and the dimension numbers of a valid `dot`.
  explicit RaggedDotDims(const Instruction& op) : ragged(op.Get(attr::kLhsRaggedDims)[0]) {
    const Dims batch = op.Get(attr::kLhsBatchDims);
    const Dims contracting = op.Get(attr::kLhsContractingDims);
    outer = batch;
    if (contracting.Contains(ragged)) {
      mode = Mode::kContracting;
      outer.append(contracting);
    } else {
      mode = batch.Contains(ragged) ? Mode::kBatch : Mode::kNonContracting;
      outer.append(OtherDims(op.operand(0)->rank(), batch, contracting));
    }
    outer = DimVector(outer.list().first(outer.list().IndexOf(ragged)));
  }

  int64_t ragged;
  Mode mode;
  // The dimensions of the left operand that the sizes have before their last, unless they are one
  // vector: its batch dimensions, and those of the ragged one's kind that come before it.
  DimVector outer;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_RAGGED_DOT_H_
