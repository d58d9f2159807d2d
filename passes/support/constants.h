// How passes tell weights, whose elements they never read or copy, from other constants.
#ifndef PICOHLO_PASSES_SUPPORT_CONSTANTS_H_
#define PICOHLO_PASSES_SUPPORT_CONSTANTS_H_

#include <cstdint>

#include "hlo/ir/instruction.h"

namespace picohlo {

// An array of at most this many elements costs about as much as an instruction does.
inline constexpr int64_t kTinyElements = 256;

// The most views in a row that a pass looks through.
inline constexpr int kMaxViewDepth = 4;

inline bool IsTiny(Shape shape) {
  return shape.is_array() && shape.element_count() <= kTinyElements;
}

// At most one dimension is longer than 1, as in a bias or a per-channel scale.
inline bool IsVector(Shape shape) {
  return shape.rank() == 0 || shape.dims().Contains(shape.element_count());
}

// The engines read it as strides into its operand.
inline bool IsView(const Instruction* op) {
  return op->Is(Opcode::kBroadcast) || op->Is(Opcode::kReshape) || op->Is(Opcode::kTranspose) ||
         op->Is(Opcode::kSlice) || op->Is(Opcode::kReverse);
}

// It may run earlier than written, even if it otherwise would not run at all: it ends, cannot fail
// and has no effect.
inline bool MayRunEarly(const Instruction* op) {
  switch (op->opcode()) {
    case Opcode::kCall:
    case Opcode::kConditional:
    case Opcode::kCustomCall:
    case Opcode::kFusedContraction:
    case Opcode::kFusion:
    case Opcode::kLayerGroup:
    case Opcode::kOptimizationBarrier:
    case Opcode::kParameter:
    case Opcode::kTuple:
    case Opcode::kWhile:
      return false;
    default:
      return !op->has_side_effect() && !Info(op->opcode()).Has(OpInfo::kCollective) &&
             !op->shape().is_token();
  }
}

// A constant array, or a view of one.
inline bool IsConstantView(const Instruction* value) {
  for (int depth = 0; depth < kMaxViewDepth && IsView(value); ++depth) value = value->operand(0);
  return value->Is(Opcode::kConstant) && value->shape().is_array();
}

// The ops with which weights are unpacked, shifted and scaled.
inline bool IsUnpacking(const Instruction* op) {
  using enum Opcode;
  static constexpr Opcode kOps[] = {kAdd,
                                    kAnd,
                                    kCompare,
                                    kConvert,
                                    kDivide,
                                    kMultiply,
                                    kSelect,
                                    kShiftLeft,
                                    kShiftRightArithmetic,
                                    kShiftRightLogical,
                                    kSubtract,
                                    kXor};
  return List<Opcode>(kOps).Contains(op->opcode());
}

// Whether views and a few such ops make it of constants, and some that are not tiny are integers or
// halves.
bool IsMadeOfNarrowWeights(const Instruction* value);

// A product that costs nothing as the weights of a dot or convolution: packing applies the scale.
inline bool IsScaledWeight(const Instruction* op) {
  return op->Is(Opcode::kMultiply) && IsConstantView(op->operand(0)) &&
         IsConstantView(op->operand(1));
}

}  // namespace picohlo

#endif  // PICOHLO_PASSES_SUPPORT_CONSTANTS_H_
