#include "hlo/match/match.h"
#include "passes/algebra/rewrites.h"

namespace picohlo::algebra {
namespace {

// A value converts onward from `wide` just as it would have from `narrow`.
bool Widens(ElementType narrow, ElementType wide) {
  if (narrow == ElementType::kPred) return IsInteger(wide) || wide == ElementType::kF32;
  if (BitWidth(wide) <= BitWidth(narrow)) return false;
  if (IsFloat(narrow)) return wide == ElementType::kF32 || wide == ElementType::kF64;
  return IsInteger(narrow) && (IsSigned(wide) || (IsUnsigned(wide) && IsUnsigned(narrow)));
}

Instruction* SimplifyConvert(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  if (x->type() == op->type()) return x;
  if (!x->Is(Opcode::kConvert) || !Widens(x->operand(0)->type(), x->type())) return nullptr;
  return b.Convert(x->operand(0), op->type());
}

// convert(p) != 0 => p, which is how a mask kept as numbers is read.
Instruction* SimplifyCompare(Instruction* op) {
  Instruction* x = nullptr;
  if (op->Get(attr::kDirection) != Comparison::kNe ||
      op->Get(attr::kComparisonOrder) != ComparisonOrder::kNatural ||
      !Match(op, m::Op(Opcode::kCompare, m::Op(Opcode::kConvert, m::Any(&x)), m::Splat(0)))) {
    return nullptr;
  }
  return x->type() == ElementType::kPred ? x : nullptr;
}

Instruction* SimplifySelect(Builder& b, Instruction* op) {
  Instruction* predicate = op->operand(0);
  if (op->operand(1) == op->operand(2) || IsSplatOf(predicate, 1)) return op->operand(1);
  if (IsSplatOf(predicate, 0)) return op->operand(2);
  if (!predicate->Is(Opcode::kNot)) return nullptr;
  return b.Select(predicate->operand(0), op->operand(2), op->operand(1));
}

Instruction* SimplifyPart(Instruction* op) {
  Instruction* x = op->operand(0);
  if (x->Is(Opcode::kComplex)) return x->operand(op->Is(Opcode::kReal) ? 0 : 1);
  return op->Is(Opcode::kReal) && !IsComplex(x->type()) ? x : nullptr;
}

}  // namespace

Instruction* SimplifyConversions(Builder& b, Instruction* op) {
  switch (op->opcode()) {
    case Opcode::kConvert:
      return SimplifyConvert(b, op);
    case Opcode::kBitcastConvert:
      return op->operand(0)->type() == op->type() ? op->operand(0) : nullptr;
    case Opcode::kCompare:
      return SimplifyCompare(op);
    case Opcode::kSelect:
      return SimplifySelect(b, op);
    case Opcode::kReal:
    case Opcode::kImag:
      return SimplifyPart(op);
    default:
      return nullptr;
  }
}

}  // namespace picohlo::algebra
