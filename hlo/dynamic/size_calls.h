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
// (pred[], s32[], s32[]) -> token. Unless the pred holds, the run ends with INVALID_ARGUMENT. The
// message is the backend_config, and then the two numbers.
inline constexpr std::string_view kAssertSizes = "AssertSizes";

inline bool IsCallTo(const Instruction* op, std::string_view target) {
  return op->Is(Opcode::kCustomCall) && op->Get(attr::kCustomCallTarget) == target;
}

inline bool IsSizeCall(const Instruction& op) {
  return IsCallTo(&op, kPadToStatic) || IsCallTo(&op, kSliceToDynamic) ||
         IsCallTo(&op, kAssertSizes);
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_DYNAMIC_SIZE_CALLS_H_
