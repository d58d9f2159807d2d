#include "passes/dynamic/tensorflow_idioms.h"

#include "hlo/build/builder.h"

namespace picohlo {
namespace {

// The first operand, if `op` is not null and has this opcode; else null.
Instruction* Through(const Instruction* op, Opcode opcode) {
  return op != nullptr && op->Is(opcode) ? op->operand(0) : nullptr;
}

// The same, but an op that is something else is itself the result.
Instruction* PastAny(Instruction* op, Opcode opcode) {
  return op != nullptr && op->Is(opcode) ? op->operand(0) : op;
}

// The operand becomes static, with zeros past its sizes.
Status Extend(Instruction* op, int operand) {
  Builder b = Builder::Before(op);
  Instruction* x = op->operand(operand);
  const auto starts = PerDim<Instruction*>::Filled(x->rank(), b.Scalar(ElementType::kS32, 0));
  Instruction* whole = b.DynamicUpdateSlice(b.Splat(x->shape(), 0), x, starts);
  if (b.ok()) op->SetOperand(operand, whole);
  return b.status();
}

// `where` scatters positions to the running count of its flags, and cuts the result to their total.
// The running count adds strided slices of the flags, once those are padded. Gives that pad.
Instruction* MatchWhere(const Instruction* op) {
  const Instruction* scatter = PastAny(Through(op, Opcode::kSetDimensionSize), Opcode::kConvert);
  if (scatter == nullptr || !scatter->Is(Opcode::kScatter)) return nullptr;
  const Instruction* flags = Through(Through(op->operand(1), Opcode::kReduce), Opcode::kConvert);
  if (Through(Through(flags, Opcode::kConvert), Opcode::kCompare) == nullptr ||
      flags->rank() != 1) {
    return nullptr;
  }
  for (const Use* use : flags->uses()) {
    Instruction* pad = use->user();
    if (!pad->Is(Opcode::kPad) || use->operand_index() != 0 || !pad->has_uses() || pad->is_root())
      continue;
    bool is_only_sliced = pad->Get(attr::kPadding)[0].low == 0;
    for (const Use* part : pad->uses()) is_only_sliced &= part->user()->Is(Opcode::kSlice);
    if (is_only_sliced) return pad;
  }
  return nullptr;
}

// It also finds coordinates from flat positions at the bounds, so an array is extended before it is
// flattened.
StatusOr<bool> ExtendWhere(const Instruction* op) {
  Instruction* pad = MatchWhere(op);
  if (pad == nullptr) return false;
  const Instruction* is_set = pad->operand(0)->operand(0);
  Instruction* flat = is_set->operand(0);
  const bool is_flattened = flat->Is(Opcode::kReshape) && flat->sole_user() != nullptr &&
                            is_set->Get(attr::kDirection) == Comparison::kNe &&
                            flat->operand(0)->rank() > 1;
  PICOHLO_RETURN_IF_ERROR(Extend(is_flattened ? flat : pad, 0));
  return true;
}

// `unique` flags each sorted row that differs from the one before. Gives that comparison.
Instruction* MatchNeighbours(const Instruction* flags) {
  const Instruction* any = Through(Through(flags, Opcode::kPad), Opcode::kConvert);
  Instruction* differ = Through(any, Opcode::kReduce);
  const Instruction* rows = Through(Through(differ, Opcode::kCompare), Opcode::kSlice);
  const bool matches = rows != nullptr && rows->Is(Opcode::kGather) &&
                       rows == Through(differ->operand(1), Opcode::kSlice);
  return matches ? differ : nullptr;
}

// Its loop runs to the bound, over a counter, the sorted order, those flags and the result.
StatusOr<bool> ExtendUnique(const Instruction* op) {
  Instruction* state = Through(op, Opcode::kWhile);
  if (state == nullptr || !state->Is(Opcode::kTuple) || state->operand_count() != 4) return false;
  const Instruction* differ = MatchNeighbours(state->operand(2));
  if (differ == nullptr ||
      !differ->operand(0)->operand(0)->operands().Contains(state->operand(1))) {
    return false;
  }
  for (Instruction* slice : differ->operands()) PICOHLO_RETURN_IF_ERROR(Extend(slice, 0));
  PICOHLO_RETURN_IF_ERROR(Extend(state, 1));
  return true;
}

}  // namespace

StatusOr<bool> ExtendTensorFlowIdioms(Module& module) {
  if (!module.MayHave({Opcode::kSetDimensionSize})) return false;
  bool changed = false;
  for (const Computation* computation : module.computations()) {
    // TensorFlow declares some dynamic arrays static, so their shapes do not tell.
    bool may_be_dynamic = computation != module.entry();
    for (const Instruction* op : computation->instructions()) {
      if (may_be_dynamic) {
        PICOHLO_ASSIGN_OR_RETURN(const bool is_where, ExtendWhere(op));
        PICOHLO_ASSIGN_OR_RETURN(const bool is_unique, ExtendUnique(op));
        changed |= is_where || is_unique;
      }
      may_be_dynamic |= !op->shape().is_static() || op->Is(Opcode::kSetDimensionSize);
    }
  }
  return changed;
}

}  // namespace picohlo
