#include "interp/reference/dynamic/values.h"

#include <algorithm>
#include <cstring>

#include "interp/reference/ops/op.h"

namespace picohlo::reference {

StatusOr<Shape> SizedValues::ArrayShape(ElementType type, Dims dims, DimMask dynamic) {
  uint64_t hash = 0;
  for (const int64_t dim : dims) hash = HashCombine(hash, dim);
  if (const Shape* known = shapes_.Find(hash, [&](Shape shape) { return shape.dims() == dims; })) {
    return known->WithType(type).WithDynamicDims(dynamic);
  }
  PICOHLO_ASSIGN_OR_RETURN(const Shape shape, Shape::Array(arena(), type, dims, dynamic));
  if (!shapes_.Insert(hash, shape)) return arena().status();
  return shape;
}

StatusOr<Literal> SizedValues::NewArray(ElementType type, Dims dims, DimMask dynamic) {
  PICOHLO_ASSIGN_OR_RETURN(const Shape shape, ArrayShape(type, dims, dynamic));
  const std::byte* data = pool().Allocate(shape.byte_size());
  if (data == nullptr) return arena().status();
  return Literal(shape, data);
}

StatusOr<Literal> SizedValues::CopyFront(const Literal& x, Dims dims, DimMask dynamic) {
  PICOHLO_ASSIGN_OR_RETURN(const Literal result, NewArray(x.type(), dims, dynamic));
  const Output out(result);
  std::memset(out.at(0), 0, result.shape().byte_size());
  DimVector common = dims;
  for (int d = 0; d < dims.size(); ++d) common[d] = std::min(dims[d], x.shape().dim(d));
  for (const Dims index : Indices(common)) out.Set(index, At(x, index));
  return result;
}

StatusOr<Literal> SizedValues::Resize(const Literal& x, Dims bounds, Dims dims) {
  if (x.shape().dims() == dims) return pool().Retain({x.shape().WithDynamicDims(0), x.data()});
  const void* hidden = pool().AttachmentOf(x.data());
  if (hidden == nullptr) return CopyFront(x, dims, 0);
  PICOHLO_ASSIGN_OR_RETURN(const Shape whole, ArrayShape(x.type(), bounds));
  return CopyFront({whole, hidden}, dims, 0);
}

StatusOr<Literal> SizedValues::Stretch(const Literal& x, Dims dims) {
  const Dims own = x.shape().dims();
  if (own == dims) return pool().Retain(x);
  PICOHLO_ASSIGN_OR_RETURN(const Literal result, NewArray(x.type(), dims));
  for (const Dims index : Indices(dims)) {
    DimVector from = index.from(dims.size() - own.size());
    for (int d = 0; d < own.size(); ++d) {
      if (own[d] == 1) from[d] = 0;
    }
    Output(result).Set(index, At(x, from));
  }
  return result;
}

StatusOr<Literal> SizedValues::Shrink(const Literal& whole, Dims dims, DimMask dynamic) {
  PICOHLO_ASSIGN_OR_RETURN(const Literal front, CopyFront(whole, dims, dynamic));
  // A copy, since `whole` may lie outside the pool, or have an attachment of its own.
  PICOHLO_ASSIGN_OR_RETURN(const Literal hidden, NewArray(whole.type(), whole.shape().dims()));
  CopyValue(whole, hidden);
  pool().Attach(front.data(), hidden.data());
  return front;
}

StatusOr<Literal> SizedValues::SetSize(const Literal& x, Dims bounds, int64_t dimension,
                                       int64_t size) {
  if (size < 0 || size > bounds[dimension]) {
    return InvalidArgument(arena(), "the size ", size, " of dimension ", dimension,
                           " is not in 0..", bounds[dimension]);
  }
  DimVector dims = x.shape().dims();
  dims[dimension] = size;
  PICOHLO_ASSIGN_OR_RETURN(const Literal whole, Resize(x, bounds, bounds));
  const StatusOr<Literal> result =
      Shrink(whole, dims, x.shape().dynamic_dims() | DimMask{1} << dimension);
  pool().Release(whole);
  return result;
}

StatusOr<Literal> SizedValues::Mark(const Literal& value, Shape declared) {
  if (declared.is_static() || (declared.is_array() && !declared.is_bounded())) {
    return pool().Retain(value);
  }
  if (declared.is_array()) {
    const DimMask dynamic = value.shape().dynamic_dims() | declared.dynamic_dims();
    return pool().Retain({value.shape().WithDynamicDims(dynamic), value.data()});
  }
  auto* held = reinterpret_cast<Literal*>(pool().Allocate(declared.tuple_size() * sizeof(Literal)));
  if (held == nullptr) return arena().status();
  for (int i = 0; i < declared.tuple_size(); ++i) {
    PICOHLO_ASSIGN_OR_RETURN(const Literal element, Mark(value.elements()[i], declared.element(i)));
    new (held + i) Literal(element);
  }
  return Literal(declared, held);
}

}  // namespace picohlo::reference
