#include "passes/support/constants.h"

namespace picohlo {
namespace {

bool IsMadeOfConstants(const Instruction* value, int depth, int& visits_left, bool& is_narrow) {
  if (depth == 0 || --visits_left < 0 || !value->shape().is_array()) return false;
  if (value->Is(Opcode::kConstant)) {
    is_narrow |= !IsTiny(value->shape()) && (IsInteger(value->type()) || IsHalf(value->type()));
    return true;
  }
  if (!IsView(value) && !IsUnpacking(value) && !value->Is(Opcode::kConcatenate) &&
      !value->Is(Opcode::kIota))
    return false;
  for (const Instruction* operand : value->operands()) {
    if (!IsMadeOfConstants(operand, depth - 1, visits_left, is_narrow)) return false;
  }
  return true;
}

}  // namespace

bool IsMadeOfNarrowWeights(const Instruction* value) {
  constexpr int kMaxDepth = 24;
  int visits_left = 128;
  bool is_narrow = false;
  return IsMadeOfConstants(value, kMaxDepth, visits_left, is_narrow) && is_narrow;
}

}  // namespace picohlo
