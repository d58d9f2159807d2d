#ifndef PICOHLO_HLO_IR_RAGGED_DOT_H_
#define PICOHLO_HLO_IR_RAGGED_DOT_H_

#include <cstdint>

#include "hlo/base/arena.h"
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

  // Refuses an op whose groups do not fit its operands. The verifier leaves that to this function,
  // so that a firmware which cannot run the op does not link the checks.
  static StatusOr<RaggedDotDims> Of(const Instruction& op, const Arena& arena);

  int64_t ragged = 0;
  Mode mode = Mode::kBatch;
  // The dimensions of the left operand that the sizes have before their last, unless they are one
  // vector: its batch dimensions, and those of the ragged one's kind that come before it.
  DimVector outer;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_RAGGED_DOT_H_
