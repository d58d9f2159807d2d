#include "hlo/ir/opcode.h"

#include <initializer_list>

namespace picohlo {
namespace {

// The words of the table.
using enum AttributeId;
using enum OpInfo::Trait;
constexpr int kVariadic = OpInfo::kVariadic;
constexpr uint8_t Mask(TypeKind kind) { return static_cast<uint8_t>(kind); }
constexpr uint8_t kInt = Mask(TypeKind::kSigned) | Mask(TypeKind::kUnsigned);
constexpr uint8_t kFloat = Mask(TypeKind::kFloat);
constexpr uint8_t kBits = Mask(TypeKind::kPred) | kInt;
constexpr uint8_t kInexact = kFloat | Mask(TypeKind::kComplex);
constexpr uint8_t kNumber = kInt | kInexact;
constexpr uint8_t kAny = kBits | kInexact;

constexpr uint8_t Count(std::initializer_list<AttributeId> ids) { return ids.size(); }

}  // namespace

constexpr OpInfo kOpInfo[kOpcodeCount] = {
#define PICOHLO_OP(enumerator, name, arity, traits, types, callees, required, ...) \
  {name, arity, traits, types, CalleeStyle::callees, required, Count({__VA_ARGS__}), {__VA_ARGS__}},
#include "hlo/ir/op_table.inc"
#undef PICOHLO_OP
};

static_assert(
    [] {
      for (int i = 1; i < kOpcodeCount; ++i) {
        if (std::string_view(kOpInfo[i - 1].name) >= kOpInfo[i].name) return false;
      }
      return true;
    }(),
    "the op table must be sorted by spelling");

std::optional<Opcode> OpcodeNamed(std::string_view name) {
  for (int low = 0, high = kOpcodeCount; low < high;) {
    const int middle = (low + high) / 2;
    const int order = name.compare(kOpInfo[middle].name);
    if (order == 0) return static_cast<Opcode>(middle);
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return std::nullopt;
}

void AppendTo(TextWriter& out, Opcode opcode) { out << Name(opcode); }

}  // namespace picohlo
