#include "hlo/shapes/shape_inference.h"

#include "hlo/shapes/rules/inference.h"
#include "hlo/types/broadcast.h"
#include "hlo/unrefined/calls.h"

namespace picohlo {
namespace shape_rules {
namespace {

// It only hands values on, whatever their shapes.
bool IsStructural(Opcode opcode) {
  return IsCall(opcode) ||
         List<Opcode>({Opcode::kGetTupleElement, Opcode::kParameter, Opcode::kTuple})
             .Contains(opcode);
}

bool TakesUnbounded(const Instruction& op) {
  return IsElementwise(op.opcode()) || IsStructural(op.opcode()) ||
         op.Get(attr::kCustomCallTarget) == kRankDispatch || !unrefined::NameOf(op).empty();
}

bool TakesTuplesOrTokens(Opcode opcode) {
  return IsStructural(opcode) ||
         List<Opcode>({Opcode::kAddDependency, Opcode::kAfterAll, Opcode::kConditional,
                       Opcode::kCopy, Opcode::kCustomCall, Opcode::kInfeed,
                       Opcode::kOptimizationBarrier, Opcode::kOutfeed, Opcode::kWhile})
             .Contains(opcode);
}

Status CheckOperands(const Inference& in) {
  const Opcode opcode = in.op().opcode();
  const OpInfo& info = Info(opcode);
  if (info.arity != OpInfo::kVariadic && in.operand_count() != info.arity) {
    return in.Invalid({"has ", in.operand_count(), " operands, expected ", int{info.arity}});
  }
  for (int i = 0; i < in.operand_count(); ++i) {
    if (in.op().operand(i) == nullptr || !in.operand(i).valid()) {
      return in.Invalid({"operand ", i, " has no shape"});
    }
    const Shape shape = in.operand(i);
    if (!shape.is_array() && !TakesTuplesOrTokens(opcode)) {
      return in.Invalid({"operand ", i, " is ", shape, ", expected an array"});
    }
    if (shape.is_array() && !info.Accepts(shape.type())) {
      return in.Invalid({"operand ", i, " is ", shape, ", a type that ", opcode, " does not take"});
    }
    if (!shape.is_bounded() && !TakesUnbounded(in.op())) {
      return in.Invalid({"operand ", i, " is ", shape, ", expected known ranks and bounds"});
    }
  }
  return OkStatus();
}

Status CheckCallees(const Inference& in) {
  const List<Computation*> callees = in.op().callees();
  const CalleeStyle style = Info(in.op().opcode()).callees;
  int expected = style == CalleeStyle::kNone ? 0 : 1;
  if (style == CalleeStyle::kConditionBody || style == CalleeStyle::kSelectScatter) expected = 2;
  if (style == CalleeStyle::kBranches || style == CalleeStyle::kList) expected = callees.size();
  if (callees.size() != expected) {
    return in.Invalid({"calls ", callees.size(), " computations, expected ", expected});
  }
  for (const Computation* callee : callees) {
    if (callee == nullptr || callee->root() == nullptr || !callee->root()->shape().valid()) {
      return in.Invalid({"calls a computation that has no root"});
    }
  }
  return OkStatus();
}

bool IsPermutation(Dims dims) { return OtherDims(dims.size(), dims).empty(); }

bool IsWellFormed(const Attribute& attribute) {
  const AttributeInfo& info = Info(attribute.id);
  switch (info.kind) {
    case AttributeKind::kEnum: {
      int64_t last = 0;
      for (const char* c = info.enum_spellings; *c != 0; ++c) last += *c == ' ' ? 1 : 0;
      return attribute.number >= 0 && attribute.number <= last;
    }
    case AttributeKind::kDimLabels: {
      const Dims all = attr::kDimLabels.Decode(&attribute);
      if (all.size() % 3 != 0 || all.size() < 3 * 2 || all.size() > 3 * kMaxRank) return false;
      const ConvDims labels(all);
      return IsPermutation(labels.input) && IsPermutation(labels.kernel) &&
             IsPermutation(labels.output);
    }
    case AttributeKind::kGroups:
      return attr::kReplicaGroups.Decode(&attribute).back() == kGroupEnd;
    case AttributeKind::kWindow:
      for (const WindowDim& dim : attr::kWindow.Decode(&attribute)) {
        if (dim.reversed != 0 && dim.reversed != 1) return false;
      }
      return true;
    default:
      return true;
  }
}

Status CheckAttributes(const Inference& in) {
  for (const Attribute& attribute : in.op().attributes()) {
    if (attribute.id != AttributeId::kFrontendAttributes &&
        !Info(in.op().opcode()).attributes().Contains(attribute.id)) {
      return in.Invalid({"takes no attribute ", Info(attribute.id).name});
    }
    if (!IsWellFormed(attribute)) return in.Invalid({Info(attribute.id).name, " is malformed"});
  }
  return OkStatus();
}

StatusOr<Shape> ApplyRule(const Inference& in) {
  if (IsElementwise(in.op().opcode())) return InferElementwise(in);
  if (IsCall(in.op().opcode())) return InferCall(in);
  switch (in.op().opcode()) {
    case Opcode::kAddDependency:
    case Opcode::kCopy:
    case Opcode::kOptimizationBarrier:
      return in.operand(0);
    case Opcode::kPartitionId:
    case Opcode::kReplicaId:
      return Shape::Scalar(ElementType::kU32);
    case Opcode::kAfterAll:
      return InferAfterAll(in);
    case Opcode::kAttention:
      return InferAttention(in);
    case Opcode::kBatchNormGrad:
    case Opcode::kBatchNormInference:
    case Opcode::kBatchNormTraining:
      return InferBatchNorm(in);
    case Opcode::kBitcastConvert:
      return InferBitcastConvert(in);
    case Opcode::kBroadcast:
      return InferBroadcast(in);
    case Opcode::kCholesky:
      return InferCholesky(in);
    case Opcode::kAllGather:
    case Opcode::kAllReduce:
    case Opcode::kAllToAll:
    case Opcode::kReduceScatter:
      return InferCollective(in);
    case Opcode::kCollectivePermute:
      return InferCollectivePermute(in);
    case Opcode::kConcatenate:
      return InferConcatenate(in);
    case Opcode::kConditional:
      return InferConditional(in);
    case Opcode::kConstant:
      return InferConstant(in);
    case Opcode::kConvolution:
      return InferConvolution(in);
    case Opcode::kCustomCall:
    case Opcode::kParameter:
      return InferDeclared(in);
    case Opcode::kGetDimensionSize:
    case Opcode::kSetDimensionSize:
      return InferDimensionSize(in);
    case Opcode::kDot:
    case Opcode::kRaggedDot:
      return InferDot(in);
    case Opcode::kDynamicReshape:
      return InferDynamicReshape(in);
    case Opcode::kDynamicSlice:
      return InferDynamicSlice(in);
    case Opcode::kDynamicUpdateSlice:
      return InferDynamicUpdateSlice(in);
    case Opcode::kFft:
      return InferFft(in);
    case Opcode::kGather:
      return InferGather(in);
    case Opcode::kGelu:
      return InferGelu(in);
    case Opcode::kGetTupleElement:
      return InferGetTupleElement(in);
    case Opcode::kInfeed:
      return InferInfeed(in);
    case Opcode::kIota:
      return InferIota(in);
    case Opcode::kDequantize:
    case Opcode::kGroupedDot:
    case Opcode::kLookup:
    case Opcode::kQuantizedAdd:
    case Opcode::kQuantizedConvolution:
      return InferQuantized(in);
    case Opcode::kMap:
      return InferMap(in);
    case Opcode::kOutfeed:
      return InferOutfeed(in);
    case Opcode::kPad:
      return InferPad(in);
    case Opcode::kReduce:
      return InferReduce(in);
    case Opcode::kReduceWindow:
      return InferReduceWindow(in);
    case Opcode::kReshape:
      return InferReshape(in);
    case Opcode::kReverse:
      return InferReverse(in);
    case Opcode::kRng:
      return InferRng(in);
    case Opcode::kRngBitGenerator:
      return InferRngBitGenerator(in);
    case Opcode::kRngGetAndUpdateState:
      return InferRngState(in);
    case Opcode::kScatter:
      return InferScatter(in);
    case Opcode::kSelectAndScatter:
      return InferSelectAndScatter(in);
    case Opcode::kSlice:
      return InferSlice(in);
    case Opcode::kSort:
      return InferSort(in);
    case Opcode::kTopK:
      return InferTopK(in);
    case Opcode::kTranspose:
      return InferTranspose(in);
    case Opcode::kTriangularSolve:
      return InferTriangularSolve(in);
    case Opcode::kTuple:
      return InferTuple(in);
    case Opcode::kWhile:
      return InferWhile(in);
    default:
      return Status(StatusCode::kInternal, "the op has no shape rule");
  }
}

StatusOr<Shape> Infer(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(CheckOperands(in));
  PICOHLO_RETURN_IF_ERROR(CheckCallees(in));
  PICOHLO_RETURN_IF_ERROR(CheckAttributes(in));
  PICOHLO_ASSIGN_OR_RETURN(const Shape shape, ApplyRule(in));
  if (!shape.is_bounded() && !TakesUnbounded(in.op())) {
    return in.Invalid({"the result is ", shape, ", expected known ranks and bounds"});
  }
  return shape == in.present() ? in.present() : shape;
}

}  // namespace
}  // namespace shape_rules

StatusOr<Shape> InferShape(const Instruction& instruction, Arena& arena) {
  return shape_rules::Infer(shape_rules::Inference(instruction, arena));
}

}  // namespace picohlo
