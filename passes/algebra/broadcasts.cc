// In its simplest form a broadcast adds elements, keeps the order of its operand's dimensions, and
// has an operand that is no broadcast and has no dimension of size 1.
#include "passes/algebra/rewrites.h"
#include "passes/support/constants.h"

namespace picohlo::algebra {
namespace {

// A broadcast of `x` whose mapping may be in any order.
Instruction* OrderedBroadcast(Builder& b, Instruction* x, Dims dims, Dims mapping) {
  DimVector permutation;
  for (int dim = 0; dim < dims.size(); ++dim) {
    if (mapping.Contains(dim)) permutation.push_back(mapping.IndexOf(dim));
  }
  return b.Broadcast(b.Transpose(x, permutation), dims, Pick(mapping, permutation));
}

Instruction* SimplifyBroadcast(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  const Dims mapping = op->dimensions();
  if (!IsIncreasing(mapping)) return OrderedBroadcast(b, x, op->dims(), mapping);
  if (x->shape().element_count() == op->shape().element_count()) return Reshaped(b, x, op->dims());
  if (x->Is(Opcode::kBroadcast)) {
    return b.Broadcast(x->operand(0), op->dims(), Pick(mapping, x->dimensions()));
  }
  if (!x->dims().Contains(1)) return nullptr;
  const DimVector kept = LongDims(x->dims());
  return b.Broadcast(Reshaped(b, x, Pick(x->dims(), kept)), op->dims(), Pick(mapping, kept));
}

// The dimension of `to` that a reshape makes of dimension `dim` of `from` alone, or -1.
int SurvivingDim(Dims from, int64_t dim, Dims to) {
  const int64_t elements_before = Product(from.first(static_cast<int>(dim)));
  int64_t product = 1;
  for (int i = 0; i < to.size(); product *= to[i++]) {
    if (product == elements_before && to[i] == from[dim]) return i;
  }
  return -1;
}

Instruction* MergeReshape(Builder& b, Instruction* op, Instruction* broadcast) {
  DimVector mapping;
  for (const int64_t dim : broadcast->dimensions()) {
    const int survivor = SurvivingDim(broadcast->dims(), dim, op->dims());
    if (survivor < 0) return nullptr;
    mapping.push_back(survivor);
  }
  return b.Broadcast(broadcast->operand(0), op->dims(), mapping);
}

Instruction* MergeTranspose(Builder& b, Instruction* op, Instruction* broadcast) {
  DimVector mapping;
  for (const int64_t dim : broadcast->dimensions())
    mapping.push_back(op->dimensions().IndexOf(dim));
  return OrderedBroadcast(b, broadcast->operand(0), op->dims(), mapping);
}

Instruction* MergeSlice(Builder& b, Instruction* op, Instruction* broadcast) {
  PerDim<SliceDim> ranges;
  for (const int64_t dim : broadcast->dimensions()) ranges.push_back(op->Get(attr::kSlice)[dim]);
  Instruction* x = broadcast->operand(0);
  return b.Broadcast(ranges.empty() ? x : b.Slice(x, ranges), op->dims(), broadcast->dimensions());
}

// op(broadcast(x), broadcast(y)) => broadcast(op(x, y)), over the dimensions along which any
// varies.
Instruction* SinkBroadcasts(Builder& b, Instruction* op) {
  DimMask varying = 0;
  for (const Instruction* operand : op->operands()) {
    if (operand->rank() == 0) continue;
    if (!operand->Is(Opcode::kBroadcast)) return nullptr;
    for (const int64_t dim : operand->dimensions()) varying |= DimMask{1} << dim;
  }
  DimVector kept;
  for (int dim = 0; dim < op->rank(); ++dim) {
    if ((varying >> dim & 1) != 0) kept.push_back(dim);
  }
  const DimVector dims = Pick(op->dims(), kept);
  if (Product(dims) == op->shape().element_count()) return nullptr;

  InlineVector<Instruction*, 3> operands = op->operands();
  for (Instruction*& operand : operands) {
    if (operand->rank() == 0) continue;
    DimVector mapping;
    for (const int64_t dim : operand->dimensions()) mapping.push_back(kept.list().IndexOf(dim));
    operand = b.Broadcast(operand->operand(0), dims, mapping);
  }
  return b.Broadcast(b.Like(op, operands, b.ArrayShape(op->type(), dims)), op->dims(), kept);
}

// A constant of equal elements => a broadcast, which is what the other rewrites look for.
Instruction* FindSplat(Builder& b, Instruction* op) {
  const Shape shape = op->shape();
  if (!IsTiny(shape) || shape.element_count() == 1 || op->Get(attr::kWeightIndex) >= 0 ||
      !op->literal().IsSplat()) {
    return nullptr;
  }
  return SplatTo(b, op, op->dims());
}

}  // namespace

Instruction* SimplifyBroadcasts(Builder& b, Instruction* op) {
  if (op->Is(Opcode::kConstant)) return FindSplat(b, op);
  if (op->Is(Opcode::kBroadcast)) return SimplifyBroadcast(b, op);
  if (IsElementwise(op->opcode())) return SinkBroadcasts(b, op);
  if (op->operand_count() == 0 || !op->operand(0)->Is(Opcode::kBroadcast)) return nullptr;
  Instruction* broadcast = op->operand(0);
  switch (op->opcode()) {
    case Opcode::kReshape:
      return MergeReshape(b, op, broadcast);
    case Opcode::kTranspose:
      return MergeTranspose(b, op, broadcast);
    case Opcode::kSlice:
      return MergeSlice(b, op, broadcast);
    case Opcode::kDynamicSlice:
    case Opcode::kReverse:
      return broadcast->dimensions().empty() ? SplatTo(b, broadcast->operand(0), op->dims())
                                             : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace picohlo::algebra
