#include "hlo/analysis/call_graph.h"

#include "hlo/analysis/loops.h"

namespace picohlo {

CallGraph::CallGraph(const Module& module, Arena& arena) {
  auto* callers = arena.NewArray<Callers>(module.computation_id_limit());
  if (callers == nullptr) return;
  callers_ = {callers, module.computation_id_limit()};
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      for (const Computation* callee : op->callees()) {
        Callers& known = callers[callee->id()];
        known = {known.any ? nullptr : op, true};
      }
    }
  }
}

const Instruction* CallGraph::SoleCaller(const Computation& computation) const {
  return computation.id() < callers_.size() ? callers_[computation.id()].sole : nullptr;
}

const Instruction* CallGraph::ConstantBehind(const Instruction* value) const {
  // A longer search from each of many ops could take quadratic time.
  constexpr int kMaxLinks = 32;
  // While `value` is a tuple, this is the element that is being followed.
  int element = -1;
  for (int link = 0; link < kMaxLinks; ++link) {
    const Instruction* op = value;
    int operand = 0;
    if (value->Is(Opcode::kParameter)) {
      op = SoleCaller(*value->parent());
      if (op == nullptr) return nullptr;
      if (op->Is(Opcode::kConditional)) {
        operand = 1 + op->callees().IndexOf(value->parent());
      } else if (IsCall(op->opcode())) {
        operand = static_cast<int>(value->Get(attr::kParameterNumber));
      } else if (!op->Is(Opcode::kWhile)) {
        return nullptr;
      }
    }
    switch (value->opcode()) {
      case Opcode::kConstant:
        return element < 0 ? value : nullptr;
      case Opcode::kGetTupleElement:
        if (element >= 0) return nullptr;
        element = static_cast<int>(value->Get(attr::kIndex));
        break;
      case Opcode::kTuple:
        operand = element;
        element = -1;
        break;
      case Opcode::kParameter:
      case Opcode::kWhile:
        if (op->Is(Opcode::kWhile) && !PassesAlong(*op->callee(1), element)) return nullptr;
        break;
      case Opcode::kBroadcast:
      case Opcode::kCopy:
      case Opcode::kOptimizationBarrier:
      case Opcode::kReshape:
      case Opcode::kReverse:
      case Opcode::kSlice:
      case Opcode::kTranspose:
        break;
      default:
        return nullptr;
    }
    value = op->operand(operand);
  }
  return nullptr;
}

}  // namespace picohlo
