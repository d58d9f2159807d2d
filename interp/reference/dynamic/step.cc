#include "interp/reference/dynamic/step.h"

#include "hlo/types/broadcast.h"
#include "interp/reference/dynamic/sizing.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

constexpr std::string_view kPadToStatic = "PadToStatic";
constexpr std::string_view kSliceToDynamic = "SliceToDynamic";
constexpr std::string_view kSetBound = "SetBound";
constexpr Shape kSizeShape = Shape::Scalar(ElementType::kS32);

bool IsAllStatic(const Instruction& op, List<Literal> operands) {
  for (int i = 0; i < operands.size(); ++i) {
    if (!operands[i].shape().is_static() || !op.operand(i)->shape().is_static()) return false;
  }
  return op.shape().is_static() && !HandlesSizes(op);
}

StatusOr<Literal> NewResult(SizedValues& values, const Sizing& s, Shape declared) {
  if (declared.is_array()) {
    const Sizes& sizes = declared.rank() == s.result.size() ? s.result : s.statistics;
    const DimVector dims = ValuesOf(sizes);
    if (!Admits(declared.WithDynamicDims(MaskOf(sizes)), dims)) {
      return InvalidArgument(values.arena(), "dimensions ", dims, " do not fit in ", declared);
    }
    return values.NewArray(declared.type(), dims, MaskOf(sizes));
  }
  auto* held =
      reinterpret_cast<Literal*>(values.pool().Allocate(declared.tuple_size() * sizeof(Literal)));
  if (held == nullptr) return values.arena().status();
  for (int i = 0; i < declared.tuple_size(); ++i) {
    PICOHLO_ASSIGN_OR_RETURN(const Literal element, NewResult(values, s, declared.element(i)));
    new (held + i) Literal(element);
  }
  return Literal(declared, held);
}

StatusOr<Literal> FitOperand(SizedValues& values, const Sizing& s, int i) {
  PICOHLO_ASSIGN_OR_RETURN(const Literal cut, values.Resize(s.values[i], s.op.operand(i)->dims(),
                                                            ValuesOf(s.operands[i])));
  if (!IsElementwise(s.opcode)) return cut;
  const StatusOr<Literal> stretched = values.Stretch(cut, ValuesOf(s.result));
  values.pool().Release(cut);
  return stretched;
}

StatusOr<Literal> RunStaticOp(SizedValues& values, const Sizing& s) {
  const int count = s.values.size() - s.first_operand;
  auto* fitted = reinterpret_cast<Literal*>(values.pool().Allocate(count * sizeof(Literal)));
  if (fitted == nullptr) return values.arena().status();
  for (int i = 0; i < count; ++i) {
    PICOHLO_ASSIGN_OR_RETURN(const Literal operand, FitOperand(values, s, s.first_operand + i));
    new (fitted + i) Literal(operand);
  }
  PICOHLO_ASSIGN_OR_RETURN(const Literal result, NewResult(values, s, s.op.shape()));
  Op evaluation(values.interpreter(), s.op, {fitted, count}, result);
  evaluation.Override(s.changed);
  PICOHLO_RETURN_IF_ERROR(FindRule(s.opcode)(evaluation));
  for (int i = 0; i < count; ++i) values.pool().Release(fitted[i]);
  values.pool().Free(fitted);
  return result;
}

StatusOr<Literal> RunSized(SizedValues& values, Sizing& s) {
  if (s.op.Is(Opcode::kReshape) || s.op.Is(Opcode::kDynamicReshape)) {
    SizeReshape(s);
    PICOHLO_RETURN_IF_ERROR(s.status);
    PICOHLO_ASSIGN_OR_RETURN(const Literal result, NewResult(values, s, s.op.shape()));
    CopyValue(s.values[0], result);
    return result;
  }
  SizeOp(s);
  PICOHLO_RETURN_IF_ERROR(s.status);
  PICOHLO_ASSIGN_OR_RETURN(const Literal result, RunStaticOp(values, s));
  const Shape updated = s.op.Is(Opcode::kDynamicUpdateSlice) ? s.values[0].shape() : kSizeShape;
  if (updated.is_static()) return result;
  // The update was made at the bounds: what lies past the size shows if the array grows.
  const StatusOr<Literal> front = values.Shrink(result, updated.dims(), updated.dynamic_dims());
  values.pool().Release(result);
  return front;
}

// The sizing lies in the pool, as a reducer that it calls may nest deeply.
StatusOr<Literal> EvaluateArrayOp(SizedValues& values, const Instruction& op,
                                  List<Literal> operands) {
  std::byte* memory = values.pool().Allocate(sizeof(Sizing) + operands.size() * sizeof(Sizes));
  if (memory == nullptr) return values.arena().status();
  auto* sizes = reinterpret_cast<Sizes*>(memory + sizeof(Sizing));
  for (int i = 0; i < operands.size(); ++i) new (sizes + i) Sizes(SizesOf(operands[i].shape()));
  const StatusOr<Literal> result =
      RunSized(values, *new (memory) Sizing(op, operands, sizes, values.interpreter()));
  values.pool().Free(memory);
  return result;
}

// `parts` are an array with the bounds of `array`, and then a size for each of its dimensions.
Status CheckArrayAndSizes(const Arena& arena, Shape array, int count,
                          FunctionRef<Shape(int)> part) {
  bool fits = array.is_array() && count == array.rank() + 1 && SameBounds(part(0), array);
  for (int i = 1; fits && i < count; ++i) fits = part(i) == kSizeShape;
  if (fits) return OkStatus();
  return InvalidArgument(arena, array, " must go with an array of its bounds, and an s32[] for ",
                         "each dimension");
}

StatusOr<Literal> PadToStatic(SizedValues& values, const Instruction& op, const Literal& x) {
  const Shape declared = op.operand(0)->shape();
  PICOHLO_RETURN_IF_ERROR(CheckArrayAndSizes(values.arena(), declared, op.shape().tuple_size(),
                                             [&](int i) { return op.shape().element(i); }));
  PerDim<Literal> parts = PerDim<Literal>::Filled(declared.rank() + 1, {});
  PICOHLO_ASSIGN_OR_RETURN(parts[0], values.Resize(x, declared.dims(), declared.dims()));
  for (int d = 0; d < declared.rank(); ++d) {
    PICOHLO_ASSIGN_OR_RETURN(parts[d + 1], values.NewArray(ElementType::kS32, {}));
    StoreBits(ElementType::kS32, x.shape().dim(d), Output(parts[d + 1]).at(0));
  }
  const StatusOr<Literal> tuple = values.interpreter().Tuple(op.shape(), parts);
  for (const Literal& part : parts) values.pool().Release(part);
  return tuple;
}

StatusOr<Literal> SliceToDynamic(SizedValues& values, const Instruction& op,
                                 List<Literal> operands) {
  PICOHLO_RETURN_IF_ERROR(CheckArrayAndSizes(values.arena(), op.shape(), operands.size(),
                                             [&](int i) { return op.operand(i)->shape(); }));
  Literal result = values.pool().Retain(operands[0]);
  for (int d = 0; d < op.rank(); ++d) {
    const int64_t size = operands[d + 1].GetInteger();
    if (size == op.dims()[d] && !op.shape().is_dynamic_dim(d)) continue;
    const Literal before = result;
    PICOHLO_ASSIGN_OR_RETURN(result, values.SetSize(before, op.dims(), d, size));
    values.pool().Release(before);
  }
  return result;
}

StatusOr<Literal> EvaluateSizeCall(SizedValues& values, const Instruction& op,
                                   List<Literal> operands) {
  const std::string_view target = op.Get(attr::kCustomCallTarget);
  if (target == kSliceToDynamic) return SliceToDynamic(values, op, operands);
  if (operands.size() != 1) {
    return InvalidArgument(values.arena(), "has ", operands.size(), " operands, expected 1");
  }
  if (target == kPadToStatic) return PadToStatic(values, op, operands[0]);
  if (SameBounds(op.shape(), op.operand(0)->shape())) return values.pool().Retain(operands[0]);
  return InvalidArgument(values.arena(), "the result must have the shape of the operand");
}

StatusOr<Literal> EvaluateLeafOp(SizedValues& values, const Instruction& op,
                                 List<Literal> operands) {
  if (op.Is(Opcode::kSetDimensionSize)) {
    return values.SetSize(operands[0], op.dims(), op.dimensions()[0], operands[1].GetInteger());
  }
  if (op.Is(Opcode::kCustomCall) && !IsWindowedCall(op)) {
    return EvaluateSizeCall(values, op, operands);
  }
  for (const Instruction* operand : op.operands()) {
    if (!operand->shape().is_bounded()) return EvaluateBroadcasting(values, op, operands);
  }
  return EvaluateArrayOp(values, op, operands);
}

// A dimension of the state is dynamic from the start if the body makes it so.
StatusOr<Literal> While(SizedValues& values, const Instruction& op, const Literal& init) {
  PICOHLO_ASSIGN_OR_RETURN(const Literal state, values.Mark(init, op.callee(1)->root()->shape()));
  const StatusOr<Literal> result = values.interpreter().Evaluate(op, {state});
  values.pool().Release(state);
  return result;
}

// A dimension of the result is dynamic if it is in any branch.
StatusOr<Literal> Conditional(SizedValues& values, const Instruction& op, List<Literal> operands) {
  PICOHLO_ASSIGN_OR_RETURN(Literal result, values.interpreter().Evaluate(op, operands));
  for (const Computation* branch : op.callees()) {
    const Literal before = result;
    PICOHLO_ASSIGN_OR_RETURN(result, values.Mark(before, branch->root()->shape()));
    values.pool().Release(before);
  }
  return result;
}

}  // namespace

bool HandlesSizes(const Instruction& op) {
  if (!op.Is(Opcode::kCustomCall)) {
    return op.Is(Opcode::kSetDimensionSize) || op.Is(Opcode::kDynamicReshape);
  }
  const std::string_view target = op.Get(attr::kCustomCallTarget);
  return target == kPadToStatic || target == kSliceToDynamic || target == kSetBound ||
         IsWindowedCall(op);
}

StatusOr<Literal> EvaluateSized(SizedValues& values, const Instruction& op,
                                List<Literal> operands) {
  switch (op.opcode()) {
    case Opcode::kAddDependency:
    case Opcode::kCopy:
    case Opcode::kOptimizationBarrier:
      return values.pool().Retain(operands[0]);
    case Opcode::kWhile:
      return While(values, op, operands[0]);
    case Opcode::kConditional:
      return Conditional(values, op, operands);
    case Opcode::kCustomCall:
      if (HandlesSizes(op)) break;
      [[fallthrough]];
    case Opcode::kCall:
    case Opcode::kConstant:
    case Opcode::kFusedContraction:
    case Opcode::kFusion:
    case Opcode::kLayerGroup:
    case Opcode::kGetTupleElement:
    case Opcode::kOutfeed:
    case Opcode::kTuple:
      return values.interpreter().Evaluate(op, operands);
    default:
      if (IsAllStatic(op, operands)) return values.interpreter().Evaluate(op, operands);
  }
  const StatusOr<Literal> result = EvaluateLeafOp(values, op, operands);
  if (result.ok()) return result;
  return Prefixed(values.arena(), result.status(), op, ": ");
}

}  // namespace picohlo::reference
