// The custom calls that a padded module has, on which the padder and the engine agree.
#ifndef PICOHLO_HLO_DYNAMIC_SIZE_CALLS_H_
#define PICOHLO_HLO_DYNAMIC_SIZE_CALLS_H_

#include <string_view>

#include "hlo/ir/instruction.h"

namespace picohlo {

// (dynamic array) -> (the array at its bounds, the size of each dimension...).
inline constexpr std::string_view kPadToStatic = "PadToStatic";
// (array at its bounds, the size of each dimension...) -> dynamic array.
inline constexpr std::string_view kSliceToDynamic = "SliceToDynamic";
// (pred[], s32[]...) -> token. Unless the pred holds, the run ends with INVALID_ARGUMENT. The
// message is the backend_config, in which "{0}" stands for the first number.
inline constexpr std::string_view kAssertSizes = "AssertSizes";

inline bool IsCallTo(const Instruction* op, std::string_view target) {
  return op->Is(Opcode::kCustomCall) && op->Get(attr::kCustomCallTarget) == target;
}

// Whether a call to AssertSizes has the operands and the result that it must.
inline bool IsWellFormedAssertion(const Instruction& op) {
  bool fits = op.operand_count() > 0 && op.shape().is_token();
  for (int i = 0; i < op.operand_count(); ++i) {
    fits &=
        op.operand(i)->shape() == Shape::Scalar(i == 0 ? ElementType::kPred : ElementType::kS32);
  }
  return fits;
}

// The message of such a call, without its quotes.
inline std::string_view MessageOfAssertion(const Instruction& op) {
  const std::string_view text = op.Get(attr::kBackendConfig);
  return text.size() >= 2 && text[0] == '"' ? std::string_view(text.data() + 1, text.size() - 2)
                                            : text;
}

inline bool IsSizeCall(const Instruction& op) {
  return IsCallTo(&op, kPadToStatic) || IsCallTo(&op, kSliceToDynamic) ||
         IsCallTo(&op, kAssertSizes);
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_DYNAMIC_SIZE_CALLS_H_
