// A lookup is a gather, a dynamic-slice or a slice. It only picks elements, so it commutes with
// elementwise ops.
#include "hlo/analysis/dim_orders.h"
#include "passes/algebra/rewrites.h"
#include "passes/support/constants.h"

namespace picohlo::algebra {
namespace {

// Enough for (convert(stored) - zero) * scale, reshaped and converted again.
constexpr int kMaxDepth = 6;

bool IsWidening(const Instruction* op) {
  return op->Is(Opcode::kConvert) && BitWidth(op->operand(0)->type()) < BitWidth(op->type());
}

// It lies in memory whatever is done with it.
bool IsStored(const Instruction* value) {
  for (int depth = 0; depth < kMaxViewDepth && IsView(value); ++depth) value = value->operand(0);
  return value->Is(Opcode::kConstant) || value->Is(Opcode::kParameter) ||
         value->Is(Opcode::kGetTupleElement);
}

// A stored array that is widened, and then perhaps shifted and scaled by broadcasts.
bool IsDequantized(const Instruction* value) {
  for (int depth = 0; depth < kMaxDepth && MayRewrite(value); ++depth) {
    if (IsWidening(value) && IsStored(value->operand(0))) return true;
    if (!IsUnpacking(value) && !value->Is(Opcode::kReshape)) return false;
    const Instruction* first = value->operands()[0];
    const Instruction* last = value->operands().back();
    if (first != last && !first->Is(Opcode::kBroadcast) && !last->Is(Opcode::kBroadcast)) {
      return false;
    }
    value = first->Is(Opcode::kBroadcast) ? last : first;
  }
  return false;
}

Instruction* LookUp(Builder& b, const Instruction* op, Instruction* table) {
  InlineVector<Instruction*, kMaxRank + 1> operands = op->operands();
  operands[0] = table;
  return b.Like(op, operands, op->shape().WithType(table->type()));
}

// Whether it cuts only the first dimension of its table, and the others come last in its result.
bool TakesWholeRows(const Instruction* op) {
  const Dims row = op->operand(0)->dims().from(1);
  const int leading = op->rank() - row.size();
  if (leading < 0 || op->dims().from(leading) != row) return false;
  if (op->Is(Opcode::kDynamicSlice)) return op->operand(1)->rank() == 0;
  return !op->Is(Opcode::kGather) ||
         (op->Get(attr::kOffsetDims) == Sequence(op->rank()).list().from(leading) &&
          op->Get(attr::kCollapsedSliceDims) == Dims{0} &&
          op->Get(attr::kStartIndexMap) == Dims{0});
}

// The same rows of a table whose rows have other dimensions.
Instruction* LookUpRows(Builder& b, const Instruction* op, Instruction* table) {
  DimVector sizes = table->dims();
  sizes[0] = op->Is(Opcode::kGather) ? 1 : op->dims()[0];
  if (op->Is(Opcode::kSlice)) {
    PerDim<SliceDim> ranges = {op->Get(attr::kSlice)[0]};
    for (const int64_t size : sizes.list().from(1)) ranges.push_back({0, size, 1});
    return b.Slice(table, ranges);
  }
  if (op->Is(Opcode::kDynamicSlice)) {
    auto starts = PerDim<Instruction*>::Filled(sizes.size(), b.Scalar(op->operand(1)->type(), 0));
    starts[0] = op->operand(1);
    return b.DynamicSlice(table, starts, sizes);
  }
  const int leading = op->rank() - op->operand(0)->rank() + 1;
  const DimVector all = Sequence(leading + table->rank() - 1);
  InlineVector<Attribute, OpInfo::kMaxAttributes + 2> attributes = op->attributes();
  attributes.append({attr::kOffsetDims(all.list().from(leading)), attr::kSliceSizes(sizes)});
  return b.Op(Opcode::kGather, {table, op->operand(1)}, attributes);
}

// Whether `op` takes whole rows of a table that only rearranges the elements within each row.
bool MayLookUpFirst(const Instruction* op, const Instruction* table) {
  const Instruction* from = table->operand(0);
  return from->rank() > 0 && table->rank() > 0 && from->dims()[0] == table->dims()[0] &&
         from->rank() + op->rank() - table->rank() <= kMaxRank && TakesWholeRows(op);
}

// lookup(op(x, y)) => op(lookup(x), lookup(y))
Instruction* LookUpOperands(Builder& b, Instruction* op) {
  Instruction* table = op->operand(0);
  if (table->Is(Opcode::kReshape) && MayLookUpFirst(op, table))
    return b.Reshape(LookUpRows(b, op, table->operand(0)), op->dims());
  if (!IsUnpacking(table)) return nullptr;
  InlineVector<Instruction*, 3> operands = table->operands();
  for (Instruction*& operand : operands) {
    if (operand->rank() != table->rank()) continue;
    const bool is_uniform = operand->Is(Opcode::kBroadcast) && operand->dimensions().empty();
    operand = is_uniform ? b.Broadcast(operand->operand(0), op->dims()) : LookUp(b, op, operand);
  }
  return b.Like(table, operands, op->shape());
}

// The table is a transpose or a concatenation.
Instruction* LookUpBeforeMoving(Builder& b, const Instruction* op, Instruction* table) {
  if (table->operand_count() > kMaxParts || !MayLookUpFirst(op, table) ||
      (table->dimensions()[0] == 0) != table->Is(Opcode::kTranspose)) {
    return nullptr;
  }
  const int more = op->rank() - table->rank();
  InlineVector<Instruction*, kMaxParts> parts;
  for (Instruction* part : table->operands()) parts.push_back(LookUpRows(b, op, part));
  if (table->Is(Opcode::kConcatenate)) return b.Concatenate(parts, table->dimensions()[0] + more);
  DimVector permutation = Sequence(more + 1);
  for (const int64_t dim : table->dimensions().from(1)) permutation.push_back(dim + more);
  return b.Transpose(parts[0], permutation);
}

bool TakesFew(const Instruction* op) {
  return (op->Is(Opcode::kGather) || op->Is(Opcode::kDynamicSlice) || op->Is(Opcode::kSlice)) &&
         op->shape().element_count() <= op->operand(0)->shape().element_count() / 2;
}

// The kernels look for widened weights beneath no reshape, which a slice of a stack leaves.
Instruction* ReshapeBeforeWidening(Builder& b, Instruction* op) {
  Instruction* wide = op->operand(0);
  if (!IsWidening(wide) || !MayRewrite(wide) || !wide->operand(0)->Is(Opcode::kSlice) ||
      !IsConstantView(wide->operand(0)))
    return nullptr;
  return b.Convert(b.Reshape(wide->operand(0), op->dims()), op->type());
}

}  // namespace

Instruction* SimplifyLookups(Builder& b, Instruction* op) {
  return TakesFew(op) && !op->Is(Opcode::kSlice) && IsDequantized(op->operand(0))
             ? LookUpOperands(b, op)
             : nullptr;
}

Instruction* SimplifyWeightLookups(Builder& b, Instruction* op) {
  if (op->Is(Opcode::kReshape)) return ReshapeBeforeWidening(b, op);
  if (!TakesFew(op) || !MayRewrite(op->operand(0))) return nullptr;
  Instruction* table = op->operand(0);
  // Repeated scales, unlike other views, would be written out.
  const bool repeats = table->Is(Opcode::kReshape) && table->operand(0)->Is(Opcode::kBroadcast);
  if (IsStored(table) ? !repeats || !IsConstantView(table) : !IsMadeOfNarrowWeights(table))
    return nullptr;
  const bool moves = table->Is(Opcode::kTranspose) || table->Is(Opcode::kConcatenate);
  return moves ? LookUpBeforeMoving(b, op, table) : LookUpOperands(b, op);
}

}  // namespace picohlo::algebra
