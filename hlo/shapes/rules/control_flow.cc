// Tuples, and ops that pass whole values to computations.
#include "hlo/shapes/rules/inference.h"

namespace picohlo::shape_rules {
namespace {

// Which dimensions a callee makes dynamic depends on its arguments, so a declaration stands.
Shape DeclaredOr(const Inference& in, Shape shape) {
  return SameBounds(in.present(), shape) ? in.present() : shape;
}

Status ExpectArgument(const Inference& in, int callee, Shape argument) {
  return in.ExpectParameters(callee, 1, [&](int) { return argument; });
}

}  // namespace

StatusOr<Shape> InferCall(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(
      in.ExpectParameters(0, in.operand_count(), [&](int i) { return in.operand(i); }));
  return DeclaredOr(in, in.op().callee()->root()->shape());
}

StatusOr<Shape> InferConditional(const Inference& in) {
  const int branches = in.op().callees().size();
  if (branches == 0 || in.operand_count() != branches + 1) {
    return in.Invalid({"has ", in.operand_count(), " operands and ", branches,
                       " branches, expected a selector and an operand for each of 1 or more"});
  }
  const bool by_pred = branches == 2 && in.operand(0).type() == ElementType::kPred;
  PICOHLO_RETURN_IF_ERROR(
      in.ExpectOperand(0, Shape::Scalar(by_pred ? ElementType::kPred : ElementType::kS32)));
  const Shape result = in.op().callee(0)->root()->shape();
  for (int i = 0; i < branches; ++i) {
    PICOHLO_RETURN_IF_ERROR(ExpectArgument(in, i, in.operand(i + 1)));
    PICOHLO_RETURN_IF_ERROR(in.ExpectResult(i, result));
  }
  return DeclaredOr(in, result);
}

StatusOr<Shape> InferGetTupleElement(const Inference& in) {
  const Shape tuple = in.operand(0);
  if (!tuple.is_tuple()) return in.Invalid({"operand 0 is ", tuple, ", expected a tuple"});
  PICOHLO_ASSIGN_OR_RETURN(const int64_t index,
                           in.InRange(attr::kIndex, 0, tuple.tuple_size() - 1));
  return tuple.element(index);
}

StatusOr<Shape> InferTuple(const Inference& in) {
  return in.Tuple(in.operand_count(),
                  [&](int i, Shape) -> StatusOr<Shape> { return in.operand(i); });
}

StatusOr<Shape> InferWhile(const Inference& in) {
  const Shape state = in.operand(0);
  PICOHLO_RETURN_IF_ERROR(ExpectArgument(in, 0, state));
  PICOHLO_RETURN_IF_ERROR(in.ExpectResult(0, Shape::Scalar(ElementType::kPred)));
  PICOHLO_RETURN_IF_ERROR(ExpectArgument(in, 1, state));
  PICOHLO_RETURN_IF_ERROR(in.ExpectResult(1, state));
  return DeclaredOr(in, in.op().callee(1)->parameter(0)->shape());
}

}  // namespace picohlo::shape_rules
