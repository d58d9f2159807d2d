#include "hlo/stablehlo/text/value_names.h"

namespace picohlo::stablehlo {

ValueNames::Definition* ValueNames::Find(std::string_view name) {
  Definition* known = names_.Find(name);
  while (known != nullptr && !known->region->is_open && known->shadowed != nullptr) {
    *known = *known->shadowed;
  }
  return known;
}

void ValueNames::Define(Region& region, std::string_view name, List<Instruction*> values) {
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

Instruction* ValueNames::ReadUse(Region& region) {
  const char* at = in_->Position();
  const std::string_view name = in_->NameAfter('%');
  const uint64_t index = in_->ConsumeAdjacent('#') ? in_->Digits() : 0;
  const Definition* known = Find(name);
  if (known == nullptr || !known->region->is_open) {
    in_->Fail(at, {"%", name, " is not defined above"});
  } else if (index >= static_cast<uint64_t>(known->count)) {
    in_->Fail(at, {"%", name, " has no result ", index});
  } else if (in_->ok()) {
    return scopes_->Import(at, region, values_[known->first + static_cast<int>(index)]);
  }
  return nullptr;
}

}  // namespace picohlo::stablehlo
