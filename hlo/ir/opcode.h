// The opcodes, and what the op table (op_table.inc) says of each.
#ifndef PICOHLO_HLO_IR_OPCODE_H_
#define PICOHLO_HLO_IR_OPCODE_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "hlo/base/list.h"
#include "hlo/ir/attribute.h"
#include "hlo/types/element_type.h"

namespace picohlo {

enum class Opcode : uint8_t {
#define PICOHLO_OP(enumerator, ...) enumerator,
#include "hlo/ir/op_table.inc"
#undef PICOHLO_OP
};

inline constexpr int kOpcodeCount = static_cast<int>(Opcode::kXor) + 1;

// How text names an op's called computations, which an instruction holds in this order.
enum class CalleeStyle : uint8_t {
  kNone,
  kToApply,        // to_apply=
  kCalls,          // calls=
  kConditionBody,  // condition=, body=
  kSelectScatter,  // select=, scatter=
  kBranches,       // branch_computations={...}; for a pred, true_computation=, false_computation=
  kList,           // called_computations={...}
};

struct OpInfo {
  static constexpr int kVariadic = -1;
  static constexpr int kMaxAttributes = 10;
  enum Trait : uint8_t {
    // Each element of the result depends on that same element of the operands alone. The predicate
    // of `select` and the bounds of `clamp` may be scalars.
    kElementwise = 1,
    kCommutative = 2,
    // It is never removed, merged or reordered with another of its kind.
    kSideEffect = 4,
    // It exchanges data with other partitions.
    kCollective = 8,
    // Its value tells which device runs it.
    kPerDevice = 16,
  };

  bool Has(Trait trait) const { return (traits & trait) != 0; }
  bool Accepts(ElementType type) const {
    return (type_kinds & static_cast<uint8_t>(Info(type).kind)) != 0;
  }
  // Text must spell the first `required_attributes`. Every op takes kFrontendAttributes as well.
  List<AttributeId> attributes() const { return {attribute_ids, attribute_count}; }

  const char* name;
  int8_t arity;
  uint8_t traits;
  uint8_t type_kinds;
  CalleeStyle callees;
  uint8_t required_attributes;
  uint8_t attribute_count;
  AttributeId attribute_ids[kMaxAttributes];
};

extern const OpInfo kOpInfo[kOpcodeCount];

inline const OpInfo& Info(Opcode opcode) { return kOpInfo[static_cast<int>(opcode)]; }
inline std::string_view Name(Opcode opcode) { return Info(opcode).name; }
inline bool IsElementwise(Opcode opcode) { return Info(opcode).Has(OpInfo::kElementwise); }
// Whether the op applies its computation to its operands, once. Those other than `call` also say
// how that computation may be run, so it is always right to inline them.
inline bool IsCall(Opcode opcode) {
  return opcode == Opcode::kCall || Info(opcode).callees == CalleeStyle::kCalls;
}

std::optional<Opcode> OpcodeNamed(std::string_view name);

void AppendTo(TextWriter& out, Opcode opcode);

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_OPCODE_H_
