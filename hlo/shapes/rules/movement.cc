// Ops that rearrange elements, or ask about dimensions.
#include "hlo/shapes/rules/inference.h"

namespace picohlo::shape_rules {
namespace {

constexpr Shape kSizeShape = Shape::Scalar(ElementType::kS32);

// The operands from `first` on are one start for each dimension of operand 0.
Status CheckStarts(const Inference& in, int first) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandsAtLeast(first));
  if (in.operand_count() - first != in.operand(0).rank()) {
    return in.Invalid({"has ", in.operand_count() - first,
                       " start indices, expected a scalar for each dimension of ", in.operand(0)});
  }
  for (int i = first; i < in.operand_count(); ++i) {
    const ElementType type = in.operand(first).type();
    if (!IsInteger(type)) return in.Invalid({"start indices are ", type, ", expected integers"});
    PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(i, Shape::Scalar(type)));
  }
  return OkStatus();
}

}  // namespace

StatusOr<Shape> InferBroadcast(const Inference& in) {
  const Shape x = in.operand(0);
  PICOHLO_ASSIGN_OR_RETURN(const Shape result, in.DeclaredArray());
  PICOHLO_ASSIGN_OR_RETURN(const Dims mapping, in.DistinctDims(attr::kDimensions, result.rank()));
  PICOHLO_RETURN_IF_ERROR(in.ExpectLength("dimensions", mapping.size(), x.rank()));
  if (Pick(result.dims(), mapping) != x.dims()) {
    return in.Invalid({"dimensions=", mapping, " of the result ", result,
                       " do not have the sizes of the operand ", x});
  }
  DimMask dynamic = result.dynamic_dims();
  for (int d = 0; d < x.rank(); ++d) dynamic |= DimMask{x.is_dynamic_dim(d)} << mapping[d];
  return result.WithType(x.type()).WithDynamicDims(dynamic);
}

StatusOr<Shape> InferConcatenate(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandsAtLeast(1));
  const Shape first = in.operand(0);
  PICOHLO_ASSIGN_OR_RETURN(const int64_t axis, in.SoleDimension(first.rank()));
  const DimVector others = OtherDims(first.rank(), {axis});
  Extents extents(first);
  for (int i = 1; i < in.operand_count(); ++i) {
    const Shape part = in.operand(i);
    if (part.type() != first.type() || part.rank() != first.rank() ||
        Pick(part.dims(), others) != Pick(first.dims(), others)) {
      return in.Invalid(
          {"operand ", i, " is ", part, ", expected ", first, " but for dimension ", axis});
    }
    extents.dims[axis] += part.dim(axis);
    extents.dynamic |= part.dynamic_dims();
    if (extents.dims[axis] > kMaxElements) break;  // Array() refuses it.
  }
  return in.Array(first.type(), extents);
}

StatusOr<Shape> InferDynamicReshape(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandsAtLeast(1));
  PICOHLO_ASSIGN_OR_RETURN(const Shape result, InferReshape(in));
  if (in.operand_count() - 1 != result.rank()) {
    return in.Invalid(
        {"has ", in.operand_count() - 1, " sizes, expected one for each dimension of ", result});
  }
  for (int i = 1; i < in.operand_count(); ++i) {
    PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(i, kSizeShape));
  }
  return result;
}

StatusOr<Shape> InferDynamicSlice(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(CheckStarts(in, 1));
  const Shape x = in.operand(0);
  const Dims sizes = in.Get(attr::kDynamicSliceSizes);
  PICOHLO_RETURN_IF_ERROR(in.ExpectLength("dynamic_slice_sizes", sizes.size(), x.rank()));
  Extents extents;
  for (int d = 0; d < x.rank(); ++d) {
    if (sizes[d] < 0 || sizes[d] > x.dim(d)) {
      return in.Invalid({"dynamic_slice_sizes=", sizes, " do not fit in ", x});
    }
    extents.Append(sizes[d], x.is_dynamic_dim(d) && sizes[d] == x.dim(d));
  }
  return in.Array(x.type(), extents);
}

StatusOr<Shape> InferDynamicUpdateSlice(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(CheckStarts(in, 2));
  const Shape x = in.operand(0);
  const Shape update = in.operand(1);
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandType(1, x.type()));
  bool fits = update.rank() == x.rank();
  for (int d = 0; fits && d < x.rank(); ++d) fits = update.dim(d) <= x.dim(d);
  if (!fits) return in.Invalid({"the update ", update, " does not fit in ", x});
  return x;
}

StatusOr<Shape> InferDimensionSize(const Inference& in) {
  const Shape x = in.operand(0);
  PICOHLO_ASSIGN_OR_RETURN(const int64_t dim, in.SoleDimension(x.rank()));
  if (x.dim(dim) > INT32_MAX) return in.Invalid({"the size ", x.dim(dim), " does not fit in s32"});
  if (in.op().Is(Opcode::kGetDimensionSize)) return kSizeShape;
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(1, kSizeShape));
  return x.WithDynamicDims(x.dynamic_dims() | DimMask{1} << dim);
}

StatusOr<Shape> InferReshape(const Inference& in) {
  const Shape x = in.operand(0);
  PICOHLO_ASSIGN_OR_RETURN(const Shape result, in.DeclaredArray());
  PICOHLO_RETURN_IF_ERROR(in.InRange(attr::kInferredDimension, -1, result.rank() - 1).status());
  if (x.element_count() != result.element_count()) {
    return in.Invalid({"operand ", x, " has ", x.element_count(), " elements, but result ", result,
                       " has ", result.element_count()});
  }
  return result.WithType(x.type());
}

StatusOr<Shape> InferReverse(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.DistinctDims(attr::kDimensions, in.operand(0).rank()).status());
  return in.operand(0);
}

StatusOr<Shape> InferSlice(const Inference& in) {
  const Shape x = in.operand(0);
  const List<SliceDim> ranges = in.Get(attr::kSlice);
  PICOHLO_RETURN_IF_ERROR(in.ExpectLength("slice", ranges.size(), x.rank()));
  Extents extents;
  for (int d = 0; d < x.rank(); ++d) {
    const auto [start, limit, stride] = ranges[d];
    if (start < 0 || start > limit || limit > x.dim(d) || stride < 1) {
      return in.Invalid({"[", start, ":", limit, ":", stride, "] in dimension ", d, " of ", x,
                         ", expected 0 <= start <= limit <= size and a positive stride"});
    }
    PICOHLO_RETURN_IF_ERROR(ExpectModest(in, "stride", stride, x));
    const int64_t size = CeilDiv(limit - start, stride);
    extents.Append(size, x.is_dynamic_dim(d) && size != 1);
  }
  return in.Array(x.type(), extents);
}

StatusOr<Shape> InferTranspose(const Inference& in) {
  const Shape x = in.operand(0);
  PICOHLO_ASSIGN_OR_RETURN(const Dims permutation, in.DistinctDims(attr::kDimensions, x.rank()));
  PICOHLO_RETURN_IF_ERROR(in.ExpectLength("dimensions", permutation.size(), x.rank()));
  Extents extents;
  extents.Append(x, permutation);
  return in.Array(x.type(), extents);
}

}  // namespace picohlo::shape_rules
