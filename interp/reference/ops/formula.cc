#include "interp/reference/ops/formula.h"

#include "interp/reference/ops/elementwise.h"
#include "interp/reference/ops/number.h"

namespace picohlo::reference {

bool Formula::Suits(const Computation& computation) {
  for (const Instruction* op : computation.instructions()) {
    const bool suits = op->Is(Opcode::kParameter) || op->Is(Opcode::kConstant) ||
                       (IsElementwise(op->opcode()) && !op->Is(Opcode::kReducePrecision));
    if (op->Is(Opcode::kTuple) ? !op->is_root() : !suits || !op->shape().is_scalar()) return false;
  }
  return true;
}

void Formula::Build(Op& op, const Computation& computation, ElementType narrowest) {
  computation_ = &computation;
  narrowest_ = narrowest;
  numbers_ = op.Scratch<int>(computation.module().id_limit());
  values_ = op.Scratch<Value>(computation.instruction_count());
  if (numbers_ == nullptr || values_ == nullptr) return;
  int count = 0;
  for (const Instruction* instruction : computation.instructions()) {
    numbers_[instruction->id()] = count;
    Value& value = values_[count++];
    value.type = Widened(instruction->type());
    if (instruction->Is(Opcode::kConstant)) {
      ConvertElement(instruction->type(), instruction->literal().data(), value.type, value.element);
    }
  }
}

const std::byte* Formula::result(int i) const {
  const Instruction* root = computation_->root();
  return ValueOf(root->Is(Opcode::kTuple) ? root->operand(i) : root).element;
}

void Formula::Run() const {
  for (const Instruction* op : computation_->instructions()) {
    if (!IsElementwise(op->opcode())) continue;
    const std::byte* x[kMaxElementwiseOperands] = {};
    for (int k = 0; k < op->operand_count(); ++k) x[k] = ValueOf(op->operand(k)).element;
    const ElementType type = ValueOf(op->operands().back()).type;
    Value& value = ValueOf(op);
    if (op->Is(Opcode::kConvert)) {
      ConvertElement(type, x[0], value.type, value.element);
    } else {
      EvaluateElement(*op, type, x, value.element);
    }
  }
}

}  // namespace picohlo::reference
