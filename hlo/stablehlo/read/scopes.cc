#include "hlo/stablehlo/read/scopes.h"

namespace picohlo::stablehlo {
namespace {

// A resource has no data until the end of the text.
bool IsConstant(const Instruction* value) {
  if (value->Is(Opcode::kBroadcast) && value->operand(0)->rank() == 0) value = value->operand(0);
  return value->Is(Opcode::kConstant) && value->literal().data() != nullptr;
}

}  // namespace

Scopes::Definition* Scopes::Find(std::string_view name) {
  Definition* known = names_.Find(name);
  while (known != nullptr && !known->region->is_open && known->shadowed != nullptr) {
    *known = *known->shadowed;
  }
  return known;
}

void Scopes::Define(Region& region, std::string_view name, List<Instruction*> values) {
  Definition definition = {&region, nullptr, values_.size(), values.size()};
  if (!values_.append(values)) return;
  Definition* known = Find(name);
  if (known == nullptr) {
    names_.Insert(name, definition);
    return;
  }
  if (known->region == &region) in_->Fail(name.data() - 1, {"%", name, " is already defined"});
  if (known->region->is_open) definition.shadowed = in_->temp().New<Definition>(*known);
  *known = definition;
}

Instruction* Scopes::ReadUse(Region& region) {
  const char* at = in_->Position();
  const std::string_view name = in_->NameAfter('%');
  const uint64_t index = in_->ConsumeAdjacent('#') ? in_->Digits() : 0;
  const Definition* known = Find(name);
  if (known == nullptr || !known->region->is_open) {
    in_->Fail(at, {"%", name, " is not defined above"});
  } else if (index >= static_cast<uint64_t>(known->count)) {
    in_->Fail(at, {"%", name, " has no result ", index});
  } else if (in_->ok()) {
    return Import(region, values_[known->first + static_cast<int>(index)]);
  }
  return nullptr;
}

Instruction* Scopes::AddPlaceholder(Region& region, Shape shape) {
  return in_->Take(in_->Position(), region.computation->Add({Opcode::kAfterAll, shape}));
}

// Not inlined, to keep the frames of Import() small.
[[gnu::noinline]] Instruction* Scopes::Copy(Region& region, Instruction* constant) {
  Instruction* scalar = nullptr;
  if (constant->Is(Opcode::kBroadcast)) {
    scalar = Import(region, constant->operand(0));
    if (scalar == nullptr) return nullptr;
  }
  const InstructionSpec spec = {constant->opcode(),
                                constant->shape(),
                                {&scalar, constant->operand_count()},
                                constant->attributes()};
  Instruction* copy = in_->Take(in_->Position(), region.computation->Add(spec));
  if (copy != nullptr) {
    copy->set_name(constant->name());
    copy->set_line(constant->line());
  }
  return copy;
}

Instruction* Scopes::Import(Region& region, Instruction* value) {
  if (value->parent() == region.computation) return value;
  const bool is_constant = IsConstant(value);
  Instruction* outer = is_constant ? value : Import(*region.parent, value);
  if (outer == nullptr) return nullptr;
  const uint64_t hash = HashCombine(HashCombine(0, region.computation->id()), outer->id());
  const Captured* known = captured_.Find(
      hash, [&](const Captured& other) { return other.region == &region && other.outer == outer; });
  if (known != nullptr) return known->inner;
  Instruction* inner = is_constant ? Copy(region, outer) : AddPlaceholder(region, outer->shape());
  if (inner == nullptr || !captured_.Insert(hash, {&region, outer, inner})) return nullptr;
  return is_constant || region.captures.push_back({outer, inner}) ? inner : nullptr;
}

}  // namespace picohlo::stablehlo
