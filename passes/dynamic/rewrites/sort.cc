// The padding is kept last by one more key, which comes first: 0 within the size, and then each
// position. The engine knows that form, and sorts only what lies within the size.
#include "hlo/clone/clone.h"
#include "passes/dynamic/rewrites/rewrites.h"

namespace picohlo::dynamic {
namespace {

// Of the form that JAX gives a sort by several keys, which the engine knows.
Instruction* CompareKeyFirst(Builder& b, const Computation& comparator) {
  Instruction* left = b.Parameter(0, kSizeShape);
  Instruction* right = b.Parameter(1, kSizeShape);
  TempArena temp(b.arena());
  Vector<Instruction*> arguments(temp);
  for (const Instruction* parameter : comparator.parameters()) {
    arguments.push_back(b.Parameter(2 + arguments.size(), parameter->shape()));
  }
  if (!b.ok()) return left;
  const StatusOr<Instruction*> precedes = CloneBody(comparator, arguments, *b.computation());
  b.Update(precedes.status());
  Instruction* by_key = b.Compare(left, Comparison::kLt, right);
  return b.Or(by_key, b.And(b.Compare(left, Comparison::kEq, right), *precedes));
}

}  // namespace

Instruction* RewriteSort(const Padded& p) {
  SizeBuilder& b = p.b;
  const int64_t d = p.op->dimensions()[0];
  if (p.In(0)[d] == nullptr) return p.op;
  const Dims dims = p.op->operand(0)->dims();
  Instruction* positions = b.Positions({dims[d]}, 0);
  Instruction* within = b.Compare(positions, Comparison::kLt, b.Broadcast(p.In(0)[d], {dims[d]}));
  TempArena temp(b.arena());
  Vector<Instruction*> values(temp);
  values.push_back(
      b.Broadcast(b.Select(within, b.Splat(positions->shape(), 0), positions), dims, {d}));
  // The masks tell the engine that it need not compute the padding.
  for (int i = 0; i < p.op->operand_count(); ++i)
    values.push_back(b.MaskWithZero(p.op->operand(i), p.In(0)));
  if (!b.ok()) return p.op;
  Computation* comparator = b.Callee(p.op->callee()->name(), [&](Builder& inner) {
    return CompareKeyFirst(inner, *p.op->callee());
  });
  Instruction* sorted = b.Op(Opcode::kSort, values, p.op->attributes(), {comparator});
  for (int i = 1; i < values.size(); ++i) values[i] = b.Element(sorted, i);
  return p.op->shape().is_tuple() ? b.Tuple(values.list().from(1)) : values[1];
}

}  // namespace picohlo::dynamic
