// Ops whose elements' places depend on a size.
#include "passes/dynamic/rewrites/rewrites.h"

namespace picohlo::dynamic {
namespace {

// Signed, with each at most the item of `limits`, where there is one.
PerDim<Instruction*> LimitedStarts(SizeBuilder& b, List<Instruction*> starts, const Sizes& limits) {
  PerDim<Instruction*> result;
  for (int d = 0; d < starts.size(); ++d) {
    Instruction* start = b.Signed(starts[d]);
    result.push_back(limits[d] ? b.Min(start, b.Convert(limits[d], start->type())) : start);
  }
  return result;
}

}  // namespace

// The padding comes out first, and is shifted away.
Instruction* RewriteReverse(const Padded& p) {
  SizeBuilder& b = p.b;
  if (p.In(0).Only(p.op->dimensions()).dynamic_dims() == 0) return p.op;
  Instruction* x = b.Like(p.op, p.op->operands());
  for (const int64_t d : p.op->dimensions()) {
    if (p.In(0)[d] == nullptr) continue;
    const int64_t bound = p.op->dims()[d];
    Instruction* start = b.Calc(Opcode::kSubtract, b.Int(bound), p.In(0)[d]);
    x = b.Shift(x, d, {0, bound}, b.Scalar(p.op->type(), 0), start, bound);
  }
  return x;
}

// Each part after a dynamic one is written again, over the padding before it.
Instruction* RewriteConcatenate(const Padded& p) {
  SizeBuilder& b = p.b;
  const int64_t axis = p.op->dimensions()[0];
  int next = 0;
  int64_t static_part = 0;
  while (next < p.op->operand_count() && p.In(next)[axis] == nullptr) {
    static_part += p.op->operand(next++)->dims()[axis];
  }
  if (next + 1 >= p.op->operand_count()) return p.op;
  Instruction* result = b.Like(p.op, p.op->operands());
  auto starts = PerDim<Instruction*>::Filled(p.op->rank(), b.Int(0));
  starts[axis] = b.Int(static_part);
  for (; next + 1 < p.op->operand_count(); ++next) {
    Instruction* size = b.OrBound(p.In(next)[axis], p.op->operand(next)->dims()[axis]);
    starts[axis] = b.Calc(Opcode::kAdd, starts[axis], size);
    result = b.DynamicUpdateSlice(result, p.op->operand(next + 1), starts);
  }
  return result;
}

// It clamps against the actual size.
Instruction* RewriteDynamicSlice(const Padded& p) {
  Sizes limits;
  for (int d = 0; d < p.op->rank(); ++d) {
    if (p.In(0)[d] && !p.Out()[d]) limits[d] = p.b.Plus(p.In(0)[d], -p.op->dims()[d]);
  }
  if (limits.dynamic_dims() == 0) return p.op;
  return p.b.DynamicSlice(p.op->operand(0), LimitedStarts(p.b, p.op->operands().from(1), limits),
                          p.op->dims());
}

// The update's padding is replaced by what it would overwrite. The update fits within the operand's
// bound at its actual size, so the operand is padded to make room for the rest.
Instruction* RewriteDynamicUpdateSlice(const Padded& p) {
  SizeBuilder& b = p.b;
  Instruction* x = p.op->operand(0);
  Instruction* update = p.op->operand(1);
  Instruction* within = b.Within(update->dims(), p.In(1));
  if (within == nullptr) return p.op;
  Sizes limits;
  PerDim<PadDim> room;
  PerDim<SliceDim> original;
  for (int d = 0; d < x->rank(); ++d) {
    const int64_t bound = x->dims()[d];
    const int64_t length = update->dims()[d];
    const bool fits = KnownSize(p.op->operand(2 + d)).value_or(INT64_MAX) <= bound - length;
    if (p.In(1)[d] && !fits) limits[d] = b.Calc(Opcode::kSubtract, b.Int(bound), p.In(1)[d]);
    room.push_back({0, limits[d] != nullptr ? length : 0});
    original.push_back({0, bound});
  }
  const bool needs_room = limits.dynamic_dims() != 0;
  if (needs_room) x = b.Pad(x, b.Scalar(x->type(), 0), room);
  const PerDim<Instruction*> starts = LimitedStarts(b, p.op->operands().from(2), limits);
  Instruction* old = b.DynamicSlice(x, starts, update->dims());
  x = b.DynamicUpdateSlice(x, b.Select(within, update, old), starts);
  return needs_room ? b.Slice(x, original) : x;
}

}  // namespace picohlo::dynamic
