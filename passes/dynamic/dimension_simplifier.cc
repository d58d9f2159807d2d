#include "passes/dynamic/dimension_simplifier.h"

#include "passes/support/rewriter.h"

namespace picohlo {
namespace {

// Vectors of sizes are short, and these keep the work for each op constant.
constexpr int kMaxSizes = 4 * kMaxRank;
constexpr int kMaxVisits = 4 * kMaxSizes;
constexpr int kMaxDepth = 8;

// A declared shape does not tell, since a result is dynamic wherever its operands make it so.
bool IsSurelyStatic(const Instruction* x, int depth, int& visits) {
  if (x->shape().is_scalar() || x->Is(Opcode::kConstant)) return true;
  if (!x->shape().is_static() || depth > kMaxDepth || ++visits > kMaxVisits) return false;
  if (x->Is(Opcode::kParameter)) return x->parent() == x->parent()->module().entry();
  if (!IsElementwise(x->opcode()) &&
      !List<Opcode>({Opcode::kBroadcast, Opcode::kConcatenate, Opcode::kReshape, Opcode::kSlice})
           .Contains(x->opcode())) {
    return false;
  }
  for (const Instruction* operand : x->operands()) {
    if (++visits > kMaxVisits || !IsSurelyStatic(operand, depth + 1, visits)) return false;
  }
  return true;
}

bool IsSurelyStatic(const Instruction* x) {
  int visits = 0;
  return IsSurelyStatic(x, 0, visits);
}

bool IsJoinedVector(const Instruction* op) {
  return op->Is(Opcode::kConcatenate) && op->rank() == 1 && op->operand_count() <= kMaxSizes;
}

// concatenate(concatenate(a, b), c) => concatenate(a, b, c).
Instruction* FlattenConcatenate(Builder& b, Instruction* op) {
  if (op->operand_count() == 1) return op->operand(0);
  if (!IsJoinedVector(op)) return nullptr;
  InlineVector<Instruction*, kMaxSizes> parts;
  for (Instruction* const& operand : op->operands()) {
    const List<Instruction*> more =
        IsJoinedVector(operand) ? operand->operands() : List<Instruction*>(&operand, 1);
    if (parts.size() + more.size() >= kMaxSizes) return nullptr;
    parts.append(more);
  }
  return parts == op->operands() ? nullptr : b.Concatenate(parts, 0);
}

// A slice that is exactly one part of a concatenate => that part.
Instruction* SliceOfConcatenate(const Instruction* op) {
  const Instruction* joined = op->operand(0);
  if (!IsJoinedVector(joined) || !IsSurelyStatic(joined)) return nullptr;
  const auto [start, limit, stride] = op->Get(attr::kSlice)[0];
  int64_t offset = 0;
  for (Instruction* part : joined->operands()) {
    if (offset == start && offset + part->dims()[0] == limit && stride == 1) return part;
    offset += part->dims()[0];
  }
  return nullptr;
}

// reshape(x), reshape(reshape(x)) or reshape(broadcast(x)) of the shape of x => x.
Instruction* UndoReshape(const Instruction* op) {
  Instruction* x = op->operand(0);
  if (x->shape() == op->shape() && op->Get(attr::kInferredDimension) < 0) return x;
  if (x->Is(Opcode::kReshape) || (x->Is(Opcode::kBroadcast) && x->shape().element_count() == 1)) {
    Instruction* original = x->operand(0);
    if (original->shape() == op->shape() && IsSurelyStatic(original)) return original;
  }
  return nullptr;
}

Instruction* Simplify(Builder& b, Instruction* op) {
  switch (op->opcode()) {
    case Opcode::kConcatenate:
      return FlattenConcatenate(b, op);
    case Opcode::kConvert:
      return op->shape() == op->operand(0)->shape() ? op->operand(0) : nullptr;
    case Opcode::kReshape:
      return UndoReshape(op);
    case Opcode::kSlice:
      return SliceOfConcatenate(op);
    default:
      return nullptr;
  }
}

}  // namespace

StatusOr<bool> SimplifyDimensions(Module& module) { return ApplyRewrite(module, Simplify); }

}  // namespace picohlo
