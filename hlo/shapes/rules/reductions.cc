// Ops that combine or order the elements along some dimensions.
#include "hlo/shapes/rules/inference.h"

namespace picohlo::shape_rules {
namespace {

// Checks (inputs..., initial values...) and the reducer, and gives the inputs' dimensions.
StatusOr<Shape> CheckReduction(const Inference& in) {
  const int count = in.operand_count() / 2;
  if (count == 0 || in.operand_count() % 2 != 0) {
    return in.Invalid(
        {"has ", in.operand_count(), " operands, expected inputs and as many initial values"});
  }
  for (int i = 0; i < count; ++i) {
    PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(count + i, Shape::Scalar(in.operand(i).type())));
  }
  PICOHLO_RETURN_IF_ERROR(in.ExpectReducer(0, count));
  return in.CommonDims(0, count);
}

// The callee takes two scalars of each of the first `count` operands, and gives a pred.
Status ExpectComparator(const Inference& in, int count) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectParameters(
      0, 2 * count, [&](int i) { return Shape::Scalar(in.operand(i / 2).type()); }));
  return in.ExpectResult(0, Shape::Scalar(ElementType::kPred));
}

}  // namespace

StatusOr<Shape> InferBatchNorm(const Inference& in) {
  const Shape x = in.operand(0);
  PICOHLO_ASSIGN_OR_RETURN(const int64_t feature, in.InRange(attr::kFeatureIndex, 0, x.rank() - 1));
  Extents extents;
  extents.Append(x, feature);
  PICOHLO_ASSIGN_OR_RETURN(const Shape per_feature, in.Array(x.type(), extents, in.operand(1)));
  for (int i = 1; i < in.operand_count(); ++i) {
    const bool is_gradient = in.op().Is(Opcode::kBatchNormGrad) && i == 4;
    PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(i, is_gradient ? x : per_feature));
  }
  return in.op().Is(Opcode::kBatchNormInference) ? x : in.Tuple({x, per_feature, per_feature});
}

StatusOr<Shape> InferReduce(const Inference& in) {
  PICOHLO_ASSIGN_OR_RETURN(const Shape x, CheckReduction(in));
  PICOHLO_ASSIGN_OR_RETURN(const Dims reduced, in.DistinctDims(attr::kDimensions, x.rank()));
  Extents extents;
  extents.Append(x, OtherDims(x.rank(), reduced));
  return in.ArrayPerOperand(in.operand_count() / 2, extents);
}

StatusOr<Shape> InferReduceWindow(const Inference& in) {
  PICOHLO_ASSIGN_OR_RETURN(const Shape x, CheckReduction(in));
  Extents extents(x);
  PICOHLO_RETURN_IF_ERROR(SlideWindow(in, Sequence(x.rank()), extents));
  return in.ArrayPerOperand(in.operand_count() / 2, extents);
}

StatusOr<Shape> InferSelectAndScatter(const Inference& in) {
  const Shape x = in.operand(0);
  Extents windows(x);
  PICOHLO_RETURN_IF_ERROR(SlideWindow(in, Sequence(x.rank()), windows));
  PICOHLO_ASSIGN_OR_RETURN(const Shape source, in.Array(x.type(), windows, in.operand(1)));
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(1, source));
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(2, Shape::Scalar(x.type())));
  PICOHLO_RETURN_IF_ERROR(ExpectComparator(in, 1));
  PICOHLO_RETURN_IF_ERROR(in.ExpectReducer(1, 1));
  return x;
}

StatusOr<Shape> InferSort(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandsAtLeast(1));
  PICOHLO_ASSIGN_OR_RETURN(const Shape x, in.CommonDims(0, in.operand_count()));
  PICOHLO_RETURN_IF_ERROR(in.SoleDimension(x.rank()).status());
  PICOHLO_RETURN_IF_ERROR(ExpectComparator(in, in.operand_count()));
  return in.ArrayPerOperand(in.operand_count(), Extents(x));
}

StatusOr<Shape> InferTopK(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectRankAtLeast(0, 1));
  const Shape x = in.operand(0);
  if (x.dims().back() > INT32_MAX) return in.Invalid({"the indices of ", x, " do not fit in s32"});
  Extents extents(x);
  PICOHLO_ASSIGN_OR_RETURN(extents.dims.back(), in.InRange(attr::kK, 0, x.dims().back()));
  return in.Tuple(2, [&](int i, Shape reusable) {
    return in.Array(i == 0 ? x.type() : ElementType::kS32, extents, reusable);
  });
}

}  // namespace picohlo::shape_rules
