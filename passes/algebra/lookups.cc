// A lookup is a gather or a dynamic-slice. It only picks elements, so it commutes with elementwise
// ops.
#include "passes/algebra/rewrites.h"
#include "passes/support/constants.h"

namespace picohlo::algebra {
namespace {

// Enough for (convert(stored) - zero) * scale, reshaped and converted again.
constexpr int kMaxDepth = 6;

bool IsWidening(const Instruction* op) {
  return op->Is(Opcode::kConvert) && BitWidth(op->operand(0)->type()) < BitWidth(op->type());
}

bool IsArithmetic(const Instruction* op) {
  return op->Is(Opcode::kConvert) || op->Is(Opcode::kMultiply) || op->Is(Opcode::kDivide) ||
         op->Is(Opcode::kAdd) || op->Is(Opcode::kSubtract);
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
    if (!IsArithmetic(value) && !value->Is(Opcode::kReshape)) return false;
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

// Whole rows of a matrix that is a reshape of rows by groups by elements, as when each group has a
// scale.
Instruction* LookUpGroups(Builder& b, const Instruction* op, Instruction* groups) {
  const Dims table = op->operand(0)->dims();
  if (table.size() != 2 || groups->rank() != 3 || groups->dims()[0] != table[0]) return nullptr;
  const Dims row = groups->dims().from(1);
  if (op->Is(Opcode::kDynamicSlice)) {
    if (op->dims()[1] != table[1]) return nullptr;
    Instruction* zero = b.Scalar(op->operand(1)->type(), 0);
    return b.Reshape(
        b.DynamicSlice(groups, {op->operand(1), zero, zero}, {op->dims()[0], row[0], row[1]}),
        op->dims());
  }
  const int last = op->rank() - 1;
  if (op->rank() == kMaxRank || op->Get(attr::kSliceSizes) != Dims{1, table[1]} ||
      op->Get(attr::kOffsetDims) != Dims{last} || op->Get(attr::kCollapsedSliceDims) != Dims{0} ||
      op->Get(attr::kStartIndexMap) != Dims{0}) {
    return nullptr;
  }
  const DimVector offset_dims = {last, last + 1};
  const DimVector sizes = {1, row[0], row[1]};
  InlineVector<Attribute, OpInfo::kMaxAttributes + 2> attributes = op->attributes();
  attributes.append({attr::kOffsetDims(offset_dims), attr::kSliceSizes(sizes)});
  return b.Reshape(b.Op(Opcode::kGather, {groups, op->operand(1)}, attributes), op->dims());
}

}  // namespace

// lookup(op(x, y)) => op(lookup(x), lookup(y))
Instruction* SimplifyLookups(Builder& b, Instruction* op) {
  if (!op->Is(Opcode::kGather) && !op->Is(Opcode::kDynamicSlice)) return nullptr;
  Instruction* table = op->operand(0);
  if (op->shape().element_count() > table->shape().element_count() / 2 || !IsDequantized(table)) {
    return nullptr;
  }
  if (table->Is(Opcode::kReshape)) return LookUpGroups(b, op, table->operand(0));
  InlineVector<Instruction*, 2> operands = table->operands();
  for (Instruction*& operand : operands) {
    const bool is_uniform = operand->Is(Opcode::kBroadcast) && operand->dimensions().empty();
    operand = is_uniform ? b.Broadcast(operand->operand(0), op->dims()) : LookUp(b, op, operand);
  }
  return b.Like(table, operands, op->shape());
}

}  // namespace picohlo::algebra
