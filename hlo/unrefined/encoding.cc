#include "hlo/unrefined/encoding.h"

#include "hlo/text/write_text.h"

namespace picohlo::unrefined {
namespace {

void Encode(List<Attribute> attributes, TextWriter& out) {
  const char* separator = "";
  out << '{';
  for (const Attribute& attribute : attributes) {
    const AttributeInfo& info = Info(attribute.id);
    if (attribute.is_default() || !(attribute.is_number() || IsList(info.kind))) continue;
    out << separator << info.name << '=';
    separator = ", ";
    if (attribute.is_number()) {
      out << attribute.number;
      continue;
    }
    char opener = '[';
    for (const int64_t number : attr::kDimensions.Decode(&attribute)) {
      out << opener << number;
      opener = ',';
    }
    out << ']';
  }
  out << '}';
}

bool CanHold(const InstructionSpec& spec) {
  bool any_unbounded = false;
  bool any_bounded_dynamic = false;
  for (const Instruction* operand : spec.operands) {
    const Shape shape = operand->shape();
    if (shape.rank() > 0 && shape.dynamic_dims() == 0) continue;
    any_unbounded |= !shape.is_bounded();
    any_bounded_dynamic |= shape.is_bounded() && !shape.is_static();
  }
  if (!any_unbounded && spec.shape.is_bounded()) return true;
  return IsElementwise(spec.opcode) && any_unbounded && !any_bounded_dynamic;
}

}  // namespace

Instruction* Call(Builder& b, std::string_view name, const InstructionSpec& spec) {
  TempArena temp(b.arena());
  const auto write_target = [&](TextWriter& out) { out << kPrefix << name; };
  const auto write_config = [&](TextWriter& out) { Encode(spec.attributes, out); };
  const std::string_view config = WriteText(temp, write_config);
  return b.Op(spec.shape, Opcode::kCustomCall, spec.operands,
              {attr::kCustomCallTarget(WriteText(temp, write_target)),
               attr::kBackendConfig(config != "{}" ? config : ""),
               attr::kHasSideEffect(Info(spec.opcode).Has(OpInfo::kSideEffect))},
              spec.callees);
}

Instruction* OpOrCall(Builder& b, const InstructionSpec& spec) {
  if (!CanHold(spec)) return Call(b, Name(spec.opcode), spec);
  return b.Op(spec.shape, spec.opcode, spec.operands, spec.attributes, spec.callees);
}

std::string_view Target(Builder& b, std::string_view prefix, std::string_view name) {
  return WriteText(b.arena(), [&](TextWriter& out) { out << kPrefix << prefix << name; });
}

}  // namespace picohlo::unrefined
