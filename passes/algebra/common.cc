#include "hlo/match/match.h"
#include "passes/algebra/rewrites.h"

namespace picohlo::algebra {

bool IsDenseLayer(const Instruction* op) {
  if (!op->Is(Opcode::kDot) || !MayRewrite(op) || IsEmptyArray(op)) return false;
  const Instruction* x = op->operand(0);
  return (op->type() == ElementType::kF32 || op->type() == ElementType::kF64) &&
         x->type() == op->type() && !IsEmptyArray(x) && op->operand(1)->rank() == 2 &&
         op->Get(attr::kLhsBatchDims).empty() &&
         op->Get(attr::kLhsContractingDims) == Dims{x->rank() - 1};
}

bool MayRewrite(const Instruction* op) {
  if (op->sharding() != nullptr || !op->shape().is_static()) return false;
  for (const Instruction* operand : op->operands()) {
    if (!operand->shape().is_static()) return false;
    if (operand->sharding() != nullptr && operand->operand_count() > 0) return false;
    if (operand->operand_count() > kMaxParts) continue;
    for (const Instruction* inner : operand->operands()) {
      if (!inner->shape().is_static()) return false;
    }
  }
  return true;
}

Instruction* Reshaped(Builder& b, Instruction* x, Dims dims) {
  if (x->dims() == dims) return x;
  if (x->Is(Opcode::kReshape) && x->operand(0)->shape().is_static()) x = x->operand(0);
  if (!x->Is(Opcode::kConstant) || x->dims() == dims) return b.Reshape(x, dims);
  const Literal view(b.ArrayShape(x->type(), dims), x->literal().data());
  return b.Op(view.shape(), Opcode::kConstant, {},
              {attr::kLiteral(&view), attr::kWeightIndex(x->Get(attr::kWeightIndex))});
}

Instruction* SplatTo(Builder& b, Instruction* element, Dims dims) {
  if (element->rank() > 0) {
    element = b.Constant({Shape::Scalar(element->type()), element->literal().data()});
  }
  return b.Broadcast(element, dims);
}

bool IsRightIdentity(Opcode opcode, Instruction* value) {
  const Instruction* source = SplatSource(value);
  const ElementType type = value->type();
  if (source == nullptr || IsComplex(type)) return false;
  const uint64_t bits = LoadBits(type, source->literal().data());
  const double number = source->literal().GetDouble();
  switch (opcode) {
    case Opcode::kAdd:
      // -0 + +0 is +0, so a float's identity is -0.
      return number == 0 && (!IsFloat(type) || bits == EncodeFloat(type, -0.0));
    case Opcode::kSubtract:
    case Opcode::kOr:
    case Opcode::kXor:
    case Opcode::kShiftLeft:
    case Opcode::kShiftRightArithmetic:
    case Opcode::kShiftRightLogical:
      return number == 0 && bits == 0;
    case Opcode::kMultiply:
    case Opcode::kDivide:
    case Opcode::kPower:
      return number == 1;
    case Opcode::kAnd:
      return IsSigned(type) ? number == -1 : bits == HighestBits(type);
    case Opcode::kMaximum:
      return bits == LowestBits(type);
    case Opcode::kMinimum:
      return bits == HighestBits(type);
    default:
      return false;
  }
}

bool AddPadding(const PadDim& pad, WindowDim& window) {
  if (pad.low == 0 && pad.high == 0 && pad.interior == 0) return true;
  if (pad.low < 0 || pad.high < 0 || pad.interior != 0 || window.pad_low < 0 ||
      window.pad_high < 0 || window.base_dilation != 1) {
    return false;
  }
  window.pad_low += pad.low;
  window.pad_high += pad.high;
  return true;
}

DimVector LongDims(Dims dims) {
  DimVector result;
  for (int i = 0; i < dims.size(); ++i) {
    if (dims[i] != 1) result.push_back(i);
  }
  return result;
}

}  // namespace picohlo::algebra
