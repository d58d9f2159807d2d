#ifndef PICOHLO_HLO_SHAPES_SHAPE_INFERENCE_H_
#define PICOHLO_HLO_SHAPES_SHAPE_INFERENCE_H_

#include <cstdint>

#include "hlo/base/arena.h"
#include "hlo/ir/instruction.h"

namespace picohlo {

// No stride, padding, dilation or window extent, times its operand's element count, is above this,
// nor is the element count of a padded and dilated operand. Byte offsets made of a few such terms
// therefore fit in int64_t.
inline constexpr int64_t kMaxIndexSpan = int64_t{1} << 56;

// Checks an instruction's operands, attributes and callees, and gives the shape of its result.
// What they leave open (the type of a convert or dot, the dimensions of a broadcast or reshape) is
// taken from the shape that it has now, which may otherwise be invalid. That very shape is returned
// where it is right, with no allocation. An error does not name the instruction: the caller does.
StatusOr<Shape> InferShape(const Instruction& instruction, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_HLO_SHAPES_SHAPE_INFERENCE_H_
