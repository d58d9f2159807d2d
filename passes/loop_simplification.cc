#include "passes/loop_simplification.h"

#include "hlo/clone/instruction_map.h"
#include "passes/support/constants.h"
#include "passes/support/control_flow.h"
#include "passes/support/dead_code.h"

namespace picohlo {
namespace {

// The constant that element `i` of the state always is, or null.
const Instruction* ConstantElement(const Instruction* loop, int64_t i) {
  const Instruction* init = loop->operand(0);
  const bool is_constant =
      init->Is(Opcode::kTuple) && IsConstantView(init->operand(i)) && PassesAlong(Body(loop), i);
  return is_constant ? init->operand(i) : nullptr;
}

// Readers of an element that the loop passes along read its initial value instead.
StatusOr<bool> BypassLoop(Instruction* loop) {
  bool changed = false;
  for (const Use* use : loop->uses()) {
    Instruction* element = use->user();
    const int64_t index = ElementIndex(element, loop);
    if (index < 0 || !PassesAlong(Body(loop), index)) continue;
    Builder b = Builder::Before(element);
    PICOHLO_RETURN_IF_ERROR(b.Replace(element, b.Element(loop->operand(0), index)));
    loop->parent()->Remove(element);
    changed = true;
  }
  return changed;
}

// Finds the elements that a loop must carry. An element that only feeds itself is not one.
class Liveness {
 public:
  Liveness(const Instruction* loop, Arena& temp)
      : loop_(loop),
        size_(loop->shape().tuple_size()),
        live_(temp.NewArray<bool>(size_)),
        reached_(temp),
        pending_(temp) {
    if (live_ == nullptr) return;
    bool is_used_whole = loop->is_root();
    for (const Use* use : loop->uses()) {
      const int64_t index = ElementIndex(use->user(), loop);
      is_used_whole = is_used_whole || index < 0;
      if (index >= 0 && !IsDead(use->user())) MarkResult(index);
    }
    for (int i = 0; is_used_whole && i < size_; ++i) MarkResult(i);
    Reach(Condition(loop).root());
    for (const Computation* callee : loop->callees()) {
      if (!callee->has_side_effect()) continue;
      for (const Instruction* op : callee->instructions()) {
        if (op->has_side_effect()) Reach(op);
      }
    }
    Propagate();
  }

  bool IsLive(int i) const { return live_[i]; }

 private:
  void MarkResult(int64_t i) {
    if (!PassesAlong(Body(loop_), i)) Mark(i);
  }

  void Mark(int64_t i) {
    if (live_[i] || ConstantElement(loop_, i) != nullptr) return;
    live_[i] = true;
    if (PassesAlong(Body(loop_), i)) return;
    const Instruction* root = Body(loop_).root();
    Reach(root->Is(Opcode::kTuple) ? root->operand(i) : root);
  }

  void Reach(const Instruction* op) {
    if (!reached_.Get(op) && reached_.Set(op, true)) pending_.push_back(op);
  }

  void Propagate() {
    while (!pending_.empty()) {
      const Instruction* op = pending_.back();
      pending_.pop_back();
      const Instruction* state = op->parent()->parameter(0);
      if (op == state) {
        for (int i = 0; i < size_; ++i) Mark(i);
      } else if (const int64_t index = ElementIndex(op, state); index >= 0) {
        Mark(index);
      } else {
        for (const Instruction* operand : op->operands()) Reach(operand);
      }
    }
  }

  const Instruction* loop_;
  int size_;
  bool* live_;
  InstructionMap<bool> reached_;
  Vector<const Instruction*> pending_;
};

Status NarrowState(Instruction* loop, const int* new_indices, const Instruction* const* constants) {
  for (Computation* callee : loop->callees()) {
    PICOHLO_RETURN_IF_ERROR(UseByElements(callee->parameter(0)));
  }
  PICOHLO_RETURN_IF_ERROR(UseByElements(loop));
  PICOHLO_RETURN_IF_ERROR(BypassLoop(loop).status());

  PICOHLO_ASSIGN_OR_RETURN(Instruction* const init,
                           Repack(loop->operand(0), new_indices, {}, loop));
  PICOHLO_ASSIGN_OR_RETURN(Instruction* const next,
                           Repack(Body(loop).root(), new_indices, {}, nullptr));
  loop->SetOperand(0, init);
  Body(loop).set_root(next);
  for (Computation* callee : loop->callees()) {
    PICOHLO_RETURN_IF_ERROR(NarrowParameter(*callee, init->shape(), new_indices, constants));
  }
  return Reindex(loop, init->shape(), new_indices);
}

StatusOr<bool> SimplifyLoop(Instruction* loop, CalleeOwnership& ownership) {
  TempArena temp(loop->parent()->arena());
  const int size = loop->shape().tuple_size();
  int* new_indices = temp.NewArray<int>(size);
  auto* constants = temp.NewArray<const Instruction*>(size);
  const Liveness liveness(loop, temp);
  PICOHLO_RETURN_IF_ERROR(temp.status());
  int kept = 0;
  for (int i = 0; i < size; ++i) {
    new_indices[i] = liveness.IsLive(i) ? kept++ : -1;
    constants[i] = ConstantElement(loop, i);
  }
  if (kept == size) return false;
  PICOHLO_RETURN_IF_ERROR(ownership.Own(loop));
  PICOHLO_RETURN_IF_ERROR(NarrowState(loop, new_indices, constants));
  return true;
}

StatusOr<bool> BypassLoopsOf(Computation& computation) {
  bool changed = false;
  for (Instruction* op = computation.first(); op != nullptr; op = op->next()) {
    if (!IsEditableLoop(op)) continue;
    PICOHLO_ASSIGN_OR_RETURN(const bool bypassed, BypassLoop(op));
    changed |= bypassed;
  }
  return changed;
}

StatusOr<bool> SimplifyLoopsOf(Computation& computation, CalleeOwnership& ownership) {
  bool changed = false;
  for (Instruction* op = computation.first(); op != nullptr; op = op->next()) {
    if (!IsEditableLoop(op) || !ownership.MayInspect(op)) continue;
    PICOHLO_ASSIGN_OR_RETURN(const bool narrowed, SimplifyLoop(op, ownership));
    changed |= narrowed;
  }
  if (changed) RemoveDeadInstructions(computation);
  return changed;
}

}  // namespace

StatusOr<bool> SimplifyLoops(Module& module) {
  if (!module.MayHave({Opcode::kWhile})) return false;
  bool changed = false;
  // Inner loops first, so that an outer one sees what they pass along.
  for (Computation* computation : module.computations()) {
    PICOHLO_ASSIGN_OR_RETURN(const bool bypassed, BypassLoopsOf(*computation));
    changed |= bypassed;
  }
  TempArena temp(module.arena());
  CalleeOwnership ownership(module, temp);
  PICOHLO_RETURN_IF_ERROR(temp.status());
  // Outer loops first, so that a constant sinks through all of a nest.
  for (Computation* computation : module.reversed_computations()) {
    PICOHLO_ASSIGN_OR_RETURN(const bool narrowed, SimplifyLoopsOf(*computation, ownership));
    changed |= narrowed;
  }
  if (!changed) return false;
  // And outward again, for the state that only an inner loop's unused state needed.
  for (Computation* computation : module.computations()) {
    PICOHLO_RETURN_IF_ERROR(SimplifyLoopsOf(*computation, ownership).status());
  }
  return true;
}

}  // namespace picohlo
