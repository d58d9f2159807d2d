#include "hlo/unrefined/encoding.h"

#include "hlo/text/parse/scanner.h"
#include "hlo/text/write_text.h"

namespace picohlo::unrefined {
namespace {

// Slices, paddings and windows are made of int64_t alone.
bool IsList(AttributeKind kind) {
  return kind >= AttributeKind::kDims && kind <= AttributeKind::kWindow;
}

// The rules that read a list keep an item for each dimension, so a longer one is refused here.
int MostNumbers(AttributeKind kind) {
  if (kind == AttributeKind::kGroups) return INT32_MAX;
  if (kind == AttributeKind::kWindow) return kMaxRank * int{sizeof(WindowDim) / sizeof(int64_t)};
  return kind == AttributeKind::kDims ? kMaxRank : 3 * kMaxRank;
}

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

AttributeId AttributeNamed(std::string_view name) {
  for (int i = 1; i < static_cast<int>(AttributeId::kCount); ++i) {
    const AttributeInfo& info = Info(static_cast<AttributeId>(i));
    if (name.starts_with(info.name[0]) && name == info.name) return static_cast<AttributeId>(i);
  }
  return AttributeId::kNone;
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

Status DecodeAttributes(const Instruction& call, Vector<Attribute>& attributes,
                        Vector<int64_t>& numbers) {
  const std::string_view config = call.Get(attr::kBackendConfig);
  if (config.empty()) return OkStatus();
  Scanner in(config, call.parent()->arena());
  in.Expect('{');
  for (int i = 0; in.HasItem(i, '}'); ++i) {
    const char* at = in.Position();
    Attribute attribute;
    attribute.id = AttributeNamed(in.Word());
    in.Expect('=');
    if (attribute.id != AttributeId::kNone && attribute.is_number()) {
      attribute.number = in.Integer();
    } else if (IsList(Info(attribute.id).kind)) {
      const int first = numbers.size();
      in.Expect('[');
      for (int j = 0; in.HasItem(j, ']'); ++j) numbers.push_back(in.Integer());
      if (numbers.size() - first > MostNumbers(Info(attribute.id).kind))
        in.Fail(at, {"rank is above the limit of ", kMaxRank});
      attribute = AttributeKey<Dims>{attribute.id, 0}(numbers.list().from(first));
    } else {
      in.Fail(at, {"expected an attribute that is a number or a list"});
    }
    attributes.push_back(attribute);
  }
  return in.ok() ? OkStatus() : Prefixed(in.arena(), in.status(), "backend_config:");
}

}  // namespace picohlo::unrefined
