#include "passes/f32_constant_folding.h"

#include <cstring>

#include "hlo/base/float_environment.h"
#include "passes/support/folder.h"

namespace picohlo {
namespace {

using Function = float (*)(float first, float last);

Function FunctionOf(Opcode opcode) {
  switch (opcode) {
    case Opcode::kAdd:
      return [](float a, float b) { return a + b; };
    case Opcode::kBroadcast:
    case Opcode::kReshape:
      return [](float a, float) { return a; };
    case Opcode::kDivide:
      return [](float a, float b) { return a / b; };
    case Opcode::kMultiply:
      return [](float a, float b) { return a * b; };
    case Opcode::kNegate:
      return [](float a, float) { return -a; };
    case Opcode::kRsqrt:
      return [](float a, float) { return 1 / __builtin_sqrtf(a); };
    case Opcode::kSqrt:
      return [](float a, float) { return __builtin_sqrtf(a); };
    case Opcode::kSubtract:
      return [](float a, float b) { return a - b; };
    default:
      return nullptr;
  }
}

// Of the operands' elements that make the result's at `position`.
int64_t SourcePosition(const Instruction& op, int64_t position) {
  if (!op.Is(Opcode::kBroadcast)) return position;
  int64_t source = 0;
  for (int i = 0; i < op.dimensions().size(); ++i) {
    const int dim = static_cast<int>(op.dimensions()[i]);
    const int64_t size = op.operand(0)->dims()[i];
    source = source * size + position / Product(op.dims().from(dim + 1)) % size;
  }
  return source;
}

float ElementOf(const Literal& array, int64_t position) {
  float element = 0;
  std::memcpy(&element, array.data() + position * sizeof(float), sizeof(float));
  return element;
}

StatusOr<Literal> EvaluateF32(const Instruction& op, List<Literal> operands, Arena& arena) {
  const Function function = FunctionOf(op.opcode());
  if (function == nullptr || op.type() != ElementType::kF32) {
    return Status(StatusCode::kUnimplemented, "not f32 arithmetic");
  }
  const int64_t count = op.shape().element_count();
  auto* elements = arena.AllocateArray<float>(count);
  if (elements == nullptr) return arena.status();
  for (int64_t i = 0; i < count; ++i) {
    const int64_t source = SourcePosition(op, i);
    elements[i] = function(ElementOf(operands[0], source), ElementOf(operands.back(), source));
  }
  return Literal(op.shape(), elements);
}

}  // namespace

StatusOr<bool> FoldF32Constants(Module& module) {
  const ScopedFloatEnvironment float_environment;
  return FoldWith(module, EvaluateF32);
}

}  // namespace picohlo
