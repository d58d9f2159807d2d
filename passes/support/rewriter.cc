#include "passes/support/rewriter.h"

#include "hlo/base/vector.h"
#include "passes/support/dead_code.h"

namespace picohlo {
namespace {

using AnyRewrite = FunctionRef<Instruction*(Builder&, Instruction*)>;

// Keeps the time linear on a module in which rewrites feed each other for long.
constexpr int64_t kMaxRewritesPerInstruction = 16;

// Removes `op`, and whatever only it needed.
void RemoveWithOperands(Instruction* op, Vector<Instruction*>& pending) {
  Computation& computation = *op->parent();
  pending.append(op->operands());
  computation.Remove(op);
  while (!pending.empty()) {
    Instruction* operand = pending.back();
    pending.pop_back();
    if (operand->parent() == nullptr || !IsDead(operand)) continue;
    pending.append(operand->operands());
    computation.Remove(operand);
  }
}

StatusOr<bool> RewriteComputation(Computation& computation, AnyRewrite rewrite,
                                  Vector<Instruction*>& pending) {
  bool changed = RemoveDeadInstructions(computation);
  int64_t fuel = kMaxRewritesPerInstruction * computation.instruction_count();
  for (Instruction* op = computation.first(); op != nullptr && fuel > 0;) {
    const Instruction* previous = op->previous();
    Instruction* next = op->next();
    if (IsDead(op)) {
      RemoveWithOperands(op, pending);
    } else if (Builder b = Builder::Before(op); Instruction* value = rewrite(b, op)) {
      PICOHLO_RETURN_IF_ERROR(b.Replace(op, value));
      Instruction* first_built = previous != nullptr ? previous->next() : computation.first();
      if (first_built != op) {
        next = first_built;
        if (value == op->previous() && value->name().empty()) value->set_name(op->name());
      }
      RemoveWithOperands(op, pending);
      changed = true;
      --fuel;
    }
    op = next;
  }
  return changed;
}

}  // namespace

StatusOr<bool> ApplyRewrite(Module& module, Rewrite rewrite) {
  return ApplyRewrite(module, AnyRewrite(rewrite));
}

StatusOr<bool> ApplyRewrite(Module& module, AnyRewrite rewrite) {
  TempArena temp(module.arena());
  Vector<Instruction*> pending(temp);
  bool changed = false;
  for (Computation* computation : module.computations()) {
    PICOHLO_ASSIGN_OR_RETURN(const bool rewritten,
                             RewriteComputation(*computation, rewrite, pending));
    changed |= rewritten;
  }
  PICOHLO_RETURN_IF_ERROR(temp.status());
  return changed;
}

}  // namespace picohlo
