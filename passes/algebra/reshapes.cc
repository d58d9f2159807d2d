#include "passes/algebra/rewrites.h"

namespace picohlo::algebra {
namespace {

Instruction* SimplifyReshape(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  const bool merges =
      x->dims() == op->dims() || x->Is(Opcode::kReshape) || x->Is(Opcode::kConstant);
  return merges ? Reshaped(b, x, op->dims()) : nullptr;
}

Instruction* SimplifyTranspose(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  if (x->Is(Opcode::kTranspose)) {
    return b.Transpose(x->operand(0), Pick(x->dimensions(), op->dimensions()));
  }
  const bool moves_nothing = IsIncreasing(Pick(op->dimensions(), LongDims(op->dims())));
  return moves_nothing ? Reshaped(b, x, op->dims()) : nullptr;
}

Instruction* SimplifyReverse(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  const bool merges = x->Is(Opcode::kReverse);
  DimVector reversed;
  for (const int64_t dim : LongDims(op->dims())) {
    const bool was_reversed = merges && x->dimensions().Contains(dim);
    if (op->dimensions().Contains(dim) != was_reversed) reversed.push_back(dim);
  }
  if (merges) x = x->operand(0);
  if (reversed.empty()) return x;
  return merges ? b.Op(Opcode::kReverse, {x}, {attr::kDimensions(reversed)}) : nullptr;
}

// The scalar or one-element constant that all elements of `value` equal, or null.
Instruction* UniformElement(Instruction* value) {
  if (value->Is(Opcode::kBroadcast) && value->dimensions().empty()) return value->operand(0);
  return value->Is(Opcode::kConstant) && value->shape().element_count() == 1 ? value : nullptr;
}

// op(reshape(x), splat) => reshape(op(x, splat)), where the reshape only adds dimensions of size 1.
// That of a `keepdims` reduction then meets, and cancels with, the one under its broadcast.
Instruction* SinkReshapes(Builder& b, Instruction* op) {
  const Instruction* model = nullptr;
  for (Instruction* operand : op->operands()) {
    if (operand->rank() == 0 || UniformElement(operand) != nullptr) continue;
    if (!operand->Is(Opcode::kReshape)) return nullptr;
    if (model != nullptr && operand->operand(0)->dims() != model->dims()) return nullptr;
    model = operand->operand(0);
  }
  if (model == nullptr || model->rank() >= op->rank() ||
      Pick(model->dims(), LongDims(model->dims())) != Pick(op->dims(), LongDims(op->dims()))) {
    return nullptr;
  }
  InlineVector<Instruction*, 3> operands = op->operands();
  for (Instruction*& operand : operands) {
    if (operand->rank() == 0) continue;
    Instruction* element = UniformElement(operand);
    operand = element != nullptr ? SplatTo(b, element, model->dims()) : operand->operand(0);
  }
  return b.Reshape(b.Like(op, operands, model->shape().WithType(op->type())), op->dims());
}

}  // namespace

Instruction* SimplifyReshapes(Builder& b, Instruction* op) {
  switch (op->opcode()) {
    case Opcode::kReshape:
      return SimplifyReshape(b, op);
    case Opcode::kTranspose:
      return SimplifyTranspose(b, op);
    case Opcode::kReverse:
      return SimplifyReverse(b, op);
    case Opcode::kGetDimensionSize:
      return b.ScalarFromBits(op->type(), op->operand(0)->dims()[op->dimensions()[0]]);
    default:
      return IsElementwise(op->opcode()) ? SinkReshapes(b, op) : nullptr;
  }
}

}  // namespace picohlo::algebra
