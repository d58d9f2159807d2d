#include "passes/branch_simplification.h"

#include "passes/support/constants.h"
#include "passes/support/control_flow.h"
#include "passes/support/dead_code.h"

namespace picohlo {
namespace {

// The operand is one constant: the branch takes an empty tuple instead.
Status SinkOperand(Instruction* op, int branch) {
  Instruction* parameter = op->callee(branch)->parameter(0);
  PICOHLO_RETURN_IF_ERROR(ReplaceByConstant(parameter, op->operand(1 + branch)));
  Builder b = Builder::Before(op);
  Instruction* nothing = b.Tuple({});
  PICOHLO_RETURN_IF_ERROR(b.status());
  op->SetOperand(1 + branch, nothing);
  parameter->set_shape(nothing->shape());
  return OkStatus();
}

// Marks with 0 the elements that the branch reads.
void MarkUsedElements(const Instruction* parameter, int* new_indices) {
  bool is_used_whole = parameter->is_root();
  for (const Use* use : parameter->uses()) {
    const int64_t index = ElementIndex(use->user(), parameter);
    is_used_whole = is_used_whole || index < 0;
    if (index >= 0 && !IsDead(use->user())) new_indices[index] = 0;
  }
  for (int i = 0; is_used_whole && i < parameter->shape().tuple_size(); ++i) new_indices[i] = 0;
}

StatusOr<bool> NarrowOperand(Instruction* op, int branch, CalleeOwnership& ownership) {
  Instruction* tuple = op->operand(1 + branch);
  TempArena temp(op->parent()->arena());
  const int size = tuple->operand_count();
  int* new_indices = temp.NewArray<int>(size, -1);
  auto* constants = temp.NewArray<const Instruction*>(size);
  PICOHLO_RETURN_IF_ERROR(temp.status());
  MarkUsedElements(op->callee(branch)->parameter(0), new_indices);
  int kept = 0;
  for (int i = 0; i < size; ++i) {
    if (IsConstantView(tuple->operand(i))) constants[i] = tuple->operand(i);
    new_indices[i] = new_indices[i] == 0 && constants[i] == nullptr ? kept++ : -1;
  }
  if (kept == size) return false;

  PICOHLO_RETURN_IF_ERROR(ownership.Own(op, branch));
  Computation& callee = *op->callee(branch);
  PICOHLO_RETURN_IF_ERROR(UseByElements(callee.parameter(0)));
  PICOHLO_ASSIGN_OR_RETURN(Instruction* const narrowed, Repack(tuple, new_indices, {}, op));
  op->SetOperand(1 + branch, narrowed);
  PICOHLO_RETURN_IF_ERROR(NarrowParameter(callee, narrowed->shape(), new_indices, constants));
  return true;
}

StatusOr<bool> SimplifyBranch(Instruction* op, int branch, CalleeOwnership& ownership) {
  const Instruction* operand = op->operand(1 + branch);
  const Instruction* parameter = op->callee(branch)->parameter(0);
  if (!operand->shape().is_static() || !parameter->shape().is_static() ||
      parameter->sharding() != nullptr) {
    return false;
  }
  if (operand->Is(Opcode::kTuple)) return NarrowOperand(op, branch, ownership);
  if (!IsConstantView(operand)) return false;
  PICOHLO_RETURN_IF_ERROR(ownership.Own(op, branch));
  PICOHLO_RETURN_IF_ERROR(SinkOperand(op, branch));
  return true;
}

}  // namespace

StatusOr<bool> SimplifyBranches(Module& module) {
  if (!module.MayHave({Opcode::kConditional})) return false;
  TempArena temp(module.arena());
  CalleeOwnership ownership(module, temp);
  PICOHLO_RETURN_IF_ERROR(temp.status());
  bool changed = false;
  for (Computation* computation : module.reversed_computations()) {
    for (Instruction* op : computation->instructions()) {
      if (!op->Is(Opcode::kConditional) || !ownership.MayInspect(op)) continue;
      for (int branch = 0; branch < op->callees().size(); ++branch) {
        PICOHLO_ASSIGN_OR_RETURN(const bool simplified, SimplifyBranch(op, branch, ownership));
        changed |= simplified;
      }
    }
    if (changed) RemoveDeadInstructions(*computation);
  }
  return changed;
}

}  // namespace picohlo
