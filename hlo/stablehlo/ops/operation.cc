#include "hlo/stablehlo/ops/operation.h"

#include "hlo/stablehlo/read/elements.h"
#include "hlo/unrefined/encoding.h"

namespace picohlo::stablehlo {
namespace {

// The attributes that StableHLO does not spell as HLO does: their names, the pretty form's first,
// and the values of an enum.
struct Spelling {
  AttributeId id;
  const char* names;
  const char* values = nullptr;
};

constexpr Spelling kSpellings[] = {
    {AttributeId::kDimensions,
     "dims dim dimensions dimension broadcast_dimensions permutation all_gather_dim "
     "scatter_dimension split_dimension"},
    {AttributeId::kDirection, "comparison_direction"},
    {AttributeId::kAlgorithm, "algorithm rng_algorithm", "DEFAULT THREE_FRY PHILOX"},
    {AttributeId::kDistribution, "distribution rng_distribution", "UNIFORM NORMAL"},
    {AttributeId::kDynamicSliceSizes, "sizes slice_sizes"},
    {AttributeId::kFftLength, "length fft_length"},
    {AttributeId::kFftType, "type fft_type"},
    {AttributeId::kIndex, "list index"},
    {AttributeId::kIotaDimension, "dim iota_dimension"},
    {AttributeId::kLhsBatchDims, "lhs_batching_dimensions"},
    {AttributeId::kLhsContractingDims, "lhs_contracting_dimensions"},
    {AttributeId::kRhsBatchDims, "rhs_batching_dimensions"},
    {AttributeId::kRhsContractingDims, "rhs_contracting_dimensions"},
};

Spelling SpellingOf(AttributeId id) {
  for (const Spelling& spelling : kSpellings) {
    if (spelling.id == id) return spelling;
  }
  return {id, Info(id).name};
}

// Rows that are padded with -1 become groups that each end in kGroupEnd.
Dims ReadGroups(Fields& fields) {
  int64_t row_size = 0;
  const Dims ids = fields.ReadIntegers(&row_size);
  Vector<int64_t>& groups = fields.numbers();
  const int first = groups.size();
  for (int i = 0; i < ids.size(); ++i) {
    if (ids[i] != -1) groups.push_back(ids[i]);
    if (row_size > 0 && (i + 1) % row_size == 0) groups.push_back(kGroupEnd);
  }
  return groups.list().from(first);
}

Attribute ReadValue(Operation& op, const Spelling& spelling) {
  const AttributeId id = spelling.id;
  const AttributeInfo& info = Info(id);
  switch (info.kind) {
    case AttributeKind::kEnum:
      return AttributeKey<int64_t>{id, 0}(
          op.fields.ReadEnum(spelling.values != nullptr ? spelling.values : info.enum_spellings));
    case AttributeKind::kFloat: {
      float value = 0;
      ReadElement(op.in, ElementType::kF32, reinterpret_cast<std::byte*>(&value));
      return AttributeKey<float>{id, 0}(value);
    }
    case AttributeKind::kString:
      return AttributeKey<std::string_view>{id, 0}(op.in.Unquoted());
    case AttributeKind::kGroups:
      return AttributeKey<Dims>{id, 0}(ReadGroups(op.fields));
    case AttributeKind::kDims:
      return AttributeKey<Dims>{id, 0}(op.fields.ReadIntegers());
    default: {
      const char* at = op.in.Position();
      const Dims numbers = op.fields.ReadIntegers();
      if (numbers.size() != 1) op.in.Fail(at, {"expected one integer"});
      return AttributeKey<int64_t>{id, 0}(numbers.empty() ? 0 : numbers[0]);
    }
  }
}

// The converters of their ops put these together from several fields.
bool IsCompound(AttributeId id) {
  const AttributeKind kind = Info(id).kind;
  return kind == AttributeKind::kDimLabels || kind == AttributeKind::kSlice ||
         kind == AttributeKind::kPadding || kind == AttributeKind::kWindow ||
         id == AttributeId::kComparisonOrder || id == AttributeId::kPrecision;
}

bool HasCount(int count, int wanted) {
  return wanted == OpRule::kAny || (wanted == OpRule::kSome ? count > 0 : count == wanted);
}

}  // namespace

void Operation::Clear() {
  fields.Clear();
  operands.clear();
  types.clear();
  regions.clear();
  attributes.clear();
  callees.clear();
}

Instruction* Operation::Fail(List<Piece> message, StatusCode code) {
  in.Update(name.data(), b.status());
  if (in.ok())
    in.Update(name.data(), Prefixed(in.arena(), in.arena().Fail(code, message), name, ": "));
  return nullptr;
}

bool Operation::Require(std::string_view names) {
  if (fields.Seek(names)) return true;
  Fail({"it needs the attribute ", TakeWord(names)});
  return false;
}

Instruction* Operation::Convert() {
  if (!HasCount(operands.size(), rule->operands))
    return Fail({"it cannot have ", operands.size(), " operands"});
  if (!HasCount(regions.size(), rule->regions))
    return Fail({"it cannot have ", regions.size(), " regions"});
  return ok() ? rule->convert(*this) : nullptr;
}

void Operation::ReadAttributes(Opcode opcode) {
  const OpInfo& info = Info(opcode);
  // The dimension numbers of these leave out what is empty or 0.
  const bool all_optional = opcode == Opcode::kGather || opcode == Opcode::kScatter;
  for (int i = 0; i < info.attributes().size(); ++i) {
    const AttributeId id = info.attributes()[i];
    if (IsCompound(id)) continue;
    const Spelling spelling = SpellingOf(id);
    const bool required = !all_optional && i < info.required_attributes;
    if (Info(id).kind == AttributeKind::kBool) {
      const bool value = fields.Bool(spelling.names, Info(id).default_number != 0);
      attributes.push_back(AttributeKey<bool>{id, 0}(value));
    } else if (required ? Require(spelling.names) : fields.Seek(spelling.names)) {
      attributes.push_back(ReadValue(*this, spelling));
    }
  }
}

Instruction* Operation::Emit(Opcode opcode) {
  return ok() ? unrefined::OpOrCall(b, {opcode, shape, operands, attributes, callees}) : nullptr;
}

Instruction* Operation::EmitAs(Opcode opcode, ElementType type) {
  if (!ok()) return nullptr;
  if (shape.is_tuple() || shape.is_token()) return Fail({"it cannot give ", shape});
  return b.Convert(unrefined::OpOrCall(b, {opcode, shape.WithType(type), operands, attributes}),
                   shape.type());
}

Instruction* Operation::EmitUnrefined(std::string_view call) {
  return ok() ? unrefined::Call(b, call, {rule->opcode, shape, operands, attributes, callees})
              : nullptr;
}

Instruction* OneOrTuple(Builder& b, List<Instruction*> values) {
  return values.size() == 1 ? values[0] : b.Tuple(values);
}

}  // namespace picohlo::stablehlo
