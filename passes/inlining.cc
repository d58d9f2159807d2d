#include "passes/inlining.h"

#include "hlo/clone/clone.h"

namespace picohlo {
namespace {

constexpr Opcode kCalls[] = {Opcode::kCall, Opcode::kFusedContraction, Opcode::kFusion,
                             Opcode::kLayerGroup};
// The engines keep values apart and effects in order without these. An `opt-barrier` stays, so
// that no rewrite or fused kernel matches across it.
constexpr Opcode kIdentities[] = {Opcode::kCopy, Opcode::kAddDependency};

bool IsIdentity(const Instruction* op) { return List<Opcode>(kIdentities).Contains(op->opcode()); }

struct Census {
  // The instructions that inlining its calls adds to it, up to just above the limit.
  int64_t growth = 0;
  bool has_work = false;
  bool has_callees = false;
  bool reached = false;
  // Something that is reached runs it other than by a call.
  bool survives = false;
};

// Gives the number of instructions that inlining adds to the module.
int64_t TakeCensus(const Module& module, Census* census) {
  for (const Computation* computation : module.computations()) {
    Census& own = census[computation->id()];
    for (const Instruction* op : computation->instructions()) {
      own.has_work = own.has_work || IsCall(op->opcode()) || IsIdentity(op);
      own.has_callees = own.has_callees || !op->callees().empty();
      if (!IsCall(op->opcode()) || own.growth > kMaxInstructions) continue;
      const Computation* callee = op->callee();
      own.growth +=
          callee->instruction_count() - callee->parameter_count() + census[callee->id()].growth;
    }
  }
  census[module.entry()->id()].reached = census[module.entry()->id()].survives = true;
  int64_t total = 0;
  for (const Computation* computation : module.reversed_computations()) {
    const Census& own = census[computation->id()];
    if (!own.reached) continue;
    if (own.survives) total += own.growth;
    if (!own.has_callees) continue;
    for (const Instruction* op : computation->instructions()) {
      for (const Computation* callee : op->callees()) {
        census[callee->id()].reached = true;
        census[callee->id()].survives |= !IsCall(op->opcode());
      }
    }
  }
  return total;
}

// The walk goes on into each copy, so an instruction is copied straight to its last place.
Status InlineInto(Computation& computation) {
  for (Instruction* op = computation.first(); op != nullptr;) {
    if (!IsCall(op->opcode()) && !IsIdentity(op)) {
      op = op->next();
      continue;
    }
    const Instruction* previous = op->previous();
    Instruction* value = nullptr;
    if (IsCall(op->opcode())) {
      PICOHLO_ASSIGN_OR_RETURN(value, CloneBody(*op->callee(), op->operands(), computation, op));
    } else {
      value = op->operand(0);
    }
    if (value->sharding() == nullptr && !value->Is(Opcode::kParameter)) {
      value->set_sharding(op->sharding());
    }
    op->ReplaceAllUsesWith(value);
    computation.Remove(op);
    op = previous != nullptr ? previous->next() : computation.first();
  }
  return OkStatus();
}

}  // namespace

StatusOr<bool> InlineCalls(Module& module) {
  if (!module.MayHave(kCalls) && !module.MayHave(kIdentities)) return false;
  TempArena temp(module.arena());
  auto* census = temp.NewArray<Census>(module.computation_id_limit());
  if (census == nullptr) return temp.status();
  if (module.id_limit() - 1 + TakeCensus(module, census) > kMaxInstructions) {
    return InvalidArgument(temp, "with its calls inlined, the module is above the limit of ",
                           kMaxInstructions, " instructions");
  }
  bool changed = false;
  for (Computation* computation : module.reversed_computations()) {
    if (!census[computation->id()].survives || !census[computation->id()].has_work) continue;
    PICOHLO_RETURN_IF_ERROR(InlineInto(*computation));
    changed = true;
  }
  return changed;
}

}  // namespace picohlo
