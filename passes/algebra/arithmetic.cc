#include <bit>

#include "hlo/match/match.h"
#include "passes/algebra/rewrites.h"

namespace picohlo::algebra {
namespace {

// `x opcode value` is `value` for every x. No float has such a value, for x may be NaN.
bool Absorbs(Opcode opcode, Instruction* value) {
  if (IsFloat(value->type())) return false;
  if (opcode == Opcode::kOr) return IsRightIdentity(Opcode::kAnd, value);
  return (opcode == Opcode::kAnd || opcode == Opcode::kMultiply) && IsSplatOf(value, 0);
}

Instruction* DropBinary(Instruction* op) {
  const Opcode opcode = op->opcode();
  const int sides = Info(opcode).Has(OpInfo::kCommutative) ? 2 : 1;
  for (int i = 0; i < sides; ++i) {
    if (IsRightIdentity(opcode, op->operand(1 - i))) return op->operand(i);
    if (Absorbs(opcode, op->operand(1 - i))) return op->operand(1 - i);
  }
  const bool is_idempotent = opcode == Opcode::kAnd || opcode == Opcode::kOr ||
                             opcode == Opcode::kMaximum || opcode == Opcode::kMinimum;
  return is_idempotent && op->operand(0) == op->operand(1) ? op->operand(0) : nullptr;
}

// x / c => x * (1 / c), where c is a power of two and the type holds its reciprocal.
Instruction* MultiplyByReciprocal(Builder& b, Instruction* op) {
  const Instruction* divisor = SplatSource(op->operand(1));
  if (divisor == nullptr || !IsFloat(op->type())) return nullptr;
  const double number = divisor->literal().GetDouble();
  constexpr int kMantissaBits = 52;
  const bool is_power_of_two = std::bit_cast<uint64_t>(number) << (64 - kMantissaBits) == 0;
  if (!is_power_of_two || number == 0) return nullptr;
  const double reciprocal = 1 / number;
  if (reciprocal == 0 ||
      DecodeFloat(op->type(), EncodeFloat(op->type(), reciprocal)) != reciprocal) {
    return nullptr;
  }
  return b.Mul(op->operand(0), b.Splat(op->shape(), reciprocal));
}

// 1 / (1 + exp(-x)) => logistic(x). Narrower types keep the rounding of each step.
Instruction* FindLogistic(Builder& b, Instruction* op) {
  if (op->type() != ElementType::kF32 && op->type() != ElementType::kF64) return nullptr;
  Instruction* x = nullptr;
  const auto exponential = m::Op(Opcode::kExp, m::Op(Opcode::kNegate, m::Any(&x)));
  const auto denominator = m::Op(Opcode::kAdd, m::Splat(1), exponential);
  if (!Match(op, m::Op(Opcode::kDivide, m::Splat(1), denominator))) return nullptr;
  return b.Op(Opcode::kLogistic, {x});
}

Instruction* SimplifyPower(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  if (IsSplatOf(op->operand(1), 2)) return b.Mul(x, x);
  if (IsSplatOf(op->operand(1), 0)) return b.Splat(op->shape(), 1);
  if (IsSplatOf(op->operand(1), -1) && IsFloat(op->type())) {
    return b.Div(b.Splat(op->shape(), 1), x);
  }
  return nullptr;
}

Instruction* SimplifyUnary(Instruction* op) {
  Instruction* x = op->operand(0);
  switch (op->opcode()) {
    case Opcode::kNegate:
      // The negative of an unsigned float is NaN.
      if (op->type() == ElementType::kF8E8M0Fnu) return nullptr;
      [[fallthrough]];
    case Opcode::kNot:
      return x->Is(op->opcode()) ? x->operand(0) : nullptr;
    case Opcode::kAbs:
      return x->Is(Opcode::kAbs) || IsUnsigned(x->type()) ? x : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace

Instruction* SimplifyArithmetic(Builder& b, Instruction* op) {
  if (!IsElementwise(op->opcode())) return nullptr;
  if (op->operand_count() == 1) return SimplifyUnary(op);
  if (op->operand_count() != 2) return nullptr;
  if (Instruction* operand = DropBinary(op)) return operand;
  if (op->Is(Opcode::kPower)) return SimplifyPower(b, op);
  if (!op->Is(Opcode::kDivide)) return nullptr;
  Instruction* logistic = FindLogistic(b, op);
  return logistic != nullptr ? logistic : MultiplyByReciprocal(b, op);
}

}  // namespace picohlo::algebra
