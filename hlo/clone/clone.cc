#include "hlo/clone/clone.h"

#include "hlo/base/vector.h"
#include "hlo/clone/instruction_map.h"

namespace picohlo {
namespace {

StatusOr<Instruction*> AddCopy(const Instruction& model, List<Instruction*> operands,
                               List<Computation*> callees, Computation& into, Instruction* before) {
  PICOHLO_ASSIGN_OR_RETURN(
      Instruction* const copy,
      into.Add({model.opcode(), model.shape(), operands, model.attributes(), callees}, before));
  copy->set_name(model.name());
  copy->set_source(model.source());
  copy->set_line(model.line());
  copy->set_sharding(model.sharding());
  return copy;
}

// With no `arguments` the parameters are copied too. `new_callees` is by id, or null to keep them.
StatusOr<Instruction*> CopyInstructions(const Computation& source, List<Instruction*> arguments,
                                        Computation* const* new_callees, Computation& into,
                                        Instruction* before) {
  TempArena temp(into.arena());
  InstructionMap<Instruction*> copies(temp);
  Vector<Instruction*> operands(temp);
  Vector<Computation*> callees(temp);
  for (const Instruction* model : source.instructions()) {
    Instruction* copy = nullptr;
    if (model->Is(Opcode::kParameter) && !arguments.empty()) {
      copy = arguments[model->Get(attr::kParameterNumber)];
    } else {
      operands.clear();
      callees.clear();
      for (const Instruction* operand : model->operands()) operands.push_back(copies.Get(operand));
      for (Computation* callee : model->callees()) {
        callees.push_back(new_callees != nullptr ? new_callees[callee->id()] : callee);
      }
      PICOHLO_ASSIGN_OR_RETURN(copy, AddCopy(*model, operands, callees, into, before));
    }
    if (!copies.Set(model, copy)) return temp.status();
  }
  return copies.Get(source.root());
}

StatusOr<Computation*> CopyComputation(const Computation& source, Computation* const* new_callees,
                                       Module& into, Computation* before) {
  PICOHLO_ASSIGN_OR_RETURN(Computation* const copy, into.AddComputation(source.name(), before));
  PICOHLO_ASSIGN_OR_RETURN(Instruction* const root,
                           CopyInstructions(source, {}, new_callees, *copy, nullptr));
  copy->set_root(root);
  return copy;
}

}  // namespace

StatusOr<Instruction*> CloneInstruction(const Instruction& model, List<Instruction*> operands,
                                        Computation& into, Instruction* before) {
  return AddCopy(model, operands, model.callees(), into, before);
}

StatusOr<Instruction*> CloneBody(const Computation& source, List<Instruction*> arguments,
                                 Computation& into, Instruction* before) {
  if (arguments.size() != source.parameter_count()) {
    return InvalidArgument(into.arena(), "computation %", source.name(), " takes ",
                           source.parameter_count(), " arguments, but got ", arguments.size());
  }
  return CopyInstructions(source, arguments, nullptr, into, before);
}

StatusOr<Computation*> CloneComputation(Computation& source) {
  return CopyComputation(source, nullptr, source.module(), &source);
}

StatusOr<Module*> CloneModule(const Module& source, Arena& arena) {
  PICOHLO_ASSIGN_OR_RETURN(Module* const copy, Module::Create(arena, source.name));
  copy->frontend_attributes = source.frontend_attributes;
  copy->num_partitions = source.num_partitions;
  copy->partition = source.partition;
  TempArena temp(arena);
  auto* copies = temp.NewArray<Computation*>(source.computation_id_limit());
  if (copies == nullptr || !copy->aliases.append(source.aliases)) return arena.status();
  for (const Computation* computation : source.computations()) {
    PICOHLO_ASSIGN_OR_RETURN(copies[computation->id()],
                             CopyComputation(*computation, copies, *copy, nullptr));
  }
  copy->set_entry(copies[source.entry()->id()]);
  return copy;
}

}  // namespace picohlo
