#include "hlo/build/parameters.h"

namespace picohlo {
namespace {

bool IsRead(const Instruction& value) { return value.has_uses() || value.is_root(); }

int NumberOf(const Instruction* parameter) {
  return static_cast<int>(parameter->Get(attr::kParameterNumber));
}

}  // namespace

bool CanBeLeftOut(const Instruction& parameter) {
  if (!parameter.shape().is_static()) return false;
  for (const Use* use : parameter.uses()) {
    const Instruction* user = use->user();
    if (!user->Is(Opcode::kCall) || IsRead(*user->callee()->parameter(use->operand_index())))
      return false;
  }
  return !parameter.is_root();
}

Status ReorderParameters(Module& module, List<Instruction*> order) {
  Computation& entry = *module.entry();
  TempArena temp(module.arena());
  int* new_numbers = temp.NewArray<int>(entry.parameter_count(), -1);
  auto* placeholders = temp.NewArray<Instruction*>(order.size());
  PICOHLO_RETURN_IF_ERROR(temp.status());
  // A number cannot be given again until it is free, so placeholders hold the uses meanwhile.
  Instruction* first = entry.first();
  for (int i = 0; i < order.size(); ++i) {
    new_numbers[NumberOf(order[i])] = i;
    PICOHLO_ASSIGN_OR_RETURN(placeholders[i],
                             entry.Add({Opcode::kAfterAll, order[i]->shape()}, first));
    order[i]->ReplaceAllUsesWith(placeholders[i]);
  }
  while (entry.parameter_count() > 0) entry.Remove(entry.parameters().back());

  Vector<Attribute> attributes(temp);
  for (int i = 0; i < order.size(); ++i) {
    const Instruction& old = *order[i];
    attributes.clear();
    attributes.push_back(attr::kParameterNumber(i));
    for (const Attribute& attribute : old.attributes()) {
      if (attribute.id != AttributeId::kParameterNumber) attributes.push_back(attribute);
    }
    PICOHLO_RETURN_IF_ERROR(temp.status());
    PICOHLO_ASSIGN_OR_RETURN(
        Instruction* const parameter,
        entry.Add({Opcode::kParameter, old.shape(), {}, attributes}, placeholders[i]));
    parameter->set_name(old.name());
    parameter->set_source(old.source());
    parameter->set_line(old.line());
    parameter->set_sharding(old.sharding());
    placeholders[i]->ReplaceAllUsesWith(parameter);
    entry.Remove(placeholders[i]);
  }

  int kept = 0;
  for (const Alias alias : module.aliases) {
    const int number = new_numbers[alias.parameter_leaf];
    if (number >= 0) module.aliases[kept++] = {alias.result_leaf, number};
  }
  module.aliases.truncate(kept);
  return OkStatus();
}

}  // namespace picohlo
