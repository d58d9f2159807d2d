#include "passes/raising/outline.h"

#include <algorithm>

namespace picohlo {

StatusOr<Instruction*> Outline(Opcode opcode, List<Instruction*> ops) {
  Instruction* last = ops.back();
  Instruction* place = last->next();
  Computation& caller = *last->parent();
  PICOHLO_ASSIGN_OR_RETURN(Computation* const body,
                           caller.module().AddComputation(Name(opcode), &caller));
  TempArena temp(caller.arena());
  Vector<Instruction*> arguments(temp);
  for (Instruction* op : ops) {
    body->MoveBefore(op, nullptr);
    for (int i = 0; i < op->operand_count(); ++i) {
      Instruction* value = op->operand(i);
      if (value->parent() == body) continue;
      int number = opcode == Opcode::kFusedContraction ? -1 : arguments.list().IndexOf(value);
      if (number < 0) {
        number = arguments.size();
        if (!arguments.push_back(value)) return temp.status();
        PICOHLO_ASSIGN_OR_RETURN(
            Instruction* const parameter,
            body->Add({Opcode::kParameter, value->shape(), {}, {attr::kParameterNumber(number)}},
                      ops[0]));
        parameter->set_name(value->name());
      }
      op->SetOperand(i, body->parameter(number));
    }
  }
  PICOHLO_ASSIGN_OR_RETURN(Instruction* const call,
                           caller.Add({opcode, last->shape(), arguments, {}, {body}}, place));
  call->set_name(last->name());
  call->set_source(last->source());
  call->set_line(last->line());
  call->set_sharding(last->sharding());
  last->ReplaceAllUsesWith(call);
  if (caller.root() == last) caller.set_root(call);
  body->set_root(last);
  return call;
}

StatusOr<bool> IsNestedToTheLimit(const Module& module) {
  TempArena temp(module.arena());
  // It holds the levels of calls below each computation, by id.
  int* below = temp.NewArray<int>(module.computation_id_limit());
  if (below == nullptr) return temp.status();
  for (const Computation* computation : module.computations()) {
    int& levels = below[computation->id()];
    for (const Instruction* op : computation->instructions()) {
      for (const Computation* callee : op->callees()) {
        levels = std::max(levels, below[callee->id()] + 1);
      }
    }
    // A layer group may gain two levels: its own, and that of an activation.
    if (levels + 2 >= kMaxCallDepth) return true;
  }
  return false;
}

}  // namespace picohlo
