// Writing the calls of calls.h. Errors go to the builder.
#ifndef PICOHLO_HLO_UNREFINED_ENCODING_H_
#define PICOHLO_HLO_UNREFINED_ENCODING_H_

#include <string_view>

#include "hlo/build/builder.h"
#include "hlo/unrefined/calls.h"

namespace picohlo::unrefined {

// Slices, paddings and windows are made of int64_t alone.
inline bool IsList(AttributeKind kind) {
  return kind >= AttributeKind::kDims && kind <= AttributeKind::kWindow;
}

// The call with this name, whatever the spec's opcode. Only its numbers and lists are kept.
Instruction* Call(Builder& b, std::string_view name, const InstructionSpec& spec);

// The op itself if the IR can hold it with these shapes, or else the call that stands for it.
Instruction* OpOrCall(Builder& b, const InstructionSpec& spec);

// `prefix` and `name` joined in the builder's arena.
std::string_view Target(Builder& b, std::string_view prefix, std::string_view name);

}  // namespace picohlo::unrefined

#endif  // PICOHLO_HLO_UNREFINED_ENCODING_H_
