// Gather and scatter, which map indices to windows of an operand in the same way.
#include "hlo/analysis/dimensions.h"
#include "hlo/shapes/rules/inference.h"

namespace picohlo::shape_rules {
namespace {

// Where each dimension of a gather's result, or of a scatter's updates, comes from.
struct WindowLayout {
  int rank() const { return operand_dims.size() + index_dims.size(); }

  Dims window_dims;
  DimVector operand_dims;  // Those that `window_dims` run along.
  DimVector index_dims;    // Those of the indices that the other dimensions run along.
};

Status ExpectDisjoint(const Inference& in, AttributeKey<Dims> a, AttributeKey<Dims> b) {
  for (const int64_t dim : in.Get(a)) {
    if (in.Get(b).Contains(dim)) {
      return in.Invalid(
          {"dimension ", dim, " is in both ", Info(a.id).name, " and ", Info(b.id).name});
    }
  }
  return OkStatus();
}

Status CheckBatching(const Inference& in, const IndexingKeys& keys, Shape x, Shape indices) {
  PICOHLO_ASSIGN_OR_RETURN(const Dims of_x, in.DistinctDims(keys.operand_batching_dims, x.rank()));
  PICOHLO_ASSIGN_OR_RETURN(const Dims of_indices,
                           in.DistinctDims(keys.indices_batching_dims, indices.rank()));
  if (of_indices.Contains(in.Get(attr::kIndexVectorDim))) {
    return in.Invalid({"index_vector_dim is a batching dimension"});
  }
  if (Pick(x.dims(), of_x) != Pick(indices.dims(), of_indices)) {
    return in.Invalid({"batching dimensions ", of_x, " of ", x, " and ", of_indices, " of ",
                       indices, " differ in size"});
  }
  PICOHLO_RETURN_IF_ERROR(ExpectDisjoint(in, keys.operand_batching_dims, keys.collapsed_dims));
  return ExpectDisjoint(in, keys.operand_batching_dims, keys.index_map);
}

Status CheckIndexing(const Inference& in, const IndexingKeys& keys, Shape indices,
                     WindowLayout& layout) {
  const Shape x = in.operand(0);
  if (!IsInteger(indices.type())) {
    return in.Invalid({"the indices are ", indices, ", expected integers"});
  }
  PICOHLO_ASSIGN_OR_RETURN(const int64_t vector_dim,
                           in.InRange(attr::kIndexVectorDim, 0, indices.rank()));
  PICOHLO_ASSIGN_OR_RETURN(const Dims index_map, in.DistinctDims(keys.index_map, x.rank()));
  const int64_t vector_size = vector_dim < indices.rank() ? indices.dim(vector_dim) : 1;
  if (index_map.size() != vector_size) {
    return in.Invalid({Info(keys.index_map.id).name, "=", index_map, ", but each index vector has ",
                       vector_size, " items"});
  }
  PICOHLO_ASSIGN_OR_RETURN(const Dims collapsed, in.SortedDims(keys.collapsed_dims, x.rank()));
  PICOHLO_RETURN_IF_ERROR(CheckBatching(in, keys, x, indices));
  layout.operand_dims = OtherDims(x.rank(), collapsed, in.Get(keys.operand_batching_dims));
  layout.index_dims = OtherDims(indices.rank(), {vector_dim});
  PICOHLO_ASSIGN_OR_RETURN(layout.window_dims, in.SortedDims(keys.window_dims, layout.rank()));
  return in.ExpectLength(Info(keys.window_dims.id).name, layout.window_dims.size(),
                         layout.operand_dims.size());
}

Status CheckUpdates(const Inference& in, const WindowLayout& layout, Shape indices, Shape updates) {
  if (updates.rank() != layout.rank()) {
    return in.Invalid({"the updates are ", updates, ", expected rank ", layout.rank()});
  }
  for (int i = 0; i < layout.window_dims.size(); ++i) {
    if (updates.dim(layout.window_dims[i]) > in.operand(0).dim(layout.operand_dims[i])) {
      return in.Invalid({"the windows of the updates ", updates, " do not fit in ", in.operand(0)});
    }
  }
  if (Pick(updates.dims(), OtherDims(updates.rank(), layout.window_dims)) !=
      Pick(indices.dims(), layout.index_dims)) {
    return in.Invalid({"the updates ", updates, " are not one window for each index of ", indices});
  }
  return OkStatus();
}

}  // namespace

StatusOr<Shape> InferGather(const Inference& in) {
  const Shape x = in.operand(0);
  const Shape indices = in.operand(1);
  WindowLayout layout;
  PICOHLO_RETURN_IF_ERROR(CheckIndexing(in, kGatherKeys, indices, layout));
  const Dims sizes = in.Get(attr::kSliceSizes);
  PICOHLO_RETURN_IF_ERROR(in.ExpectLength("slice_sizes", sizes.size(), x.rank()));
  for (int d = 0; d < x.rank(); ++d) {
    if (sizes[d] < 0 || sizes[d] > x.dim(d)) {
      return in.Invalid({"slice_sizes=", sizes, " do not fit in ", x});
    }
  }
  PICOHLO_RETURN_IF_ERROR(in.ExpectRankWithinLimit(layout.rank()));
  Extents extents;
  for (int d = 0, windows = 0; d < layout.rank(); ++d) {
    if (layout.window_dims.Contains(d)) {
      const int64_t dim = layout.operand_dims[windows++];
      extents.Append(sizes[dim], x.is_dynamic_dim(dim) && sizes[dim] == x.dim(dim));
    } else {
      extents.Append(indices, layout.index_dims[d - windows]);
    }
  }
  // An empty slice has no element to give to a result that needs one.
  const int64_t least = extents.dims.Contains(0) ? 0 : 1;
  for (const int64_t dim : OtherDims(x.rank(), layout.operand_dims)) {
    if (sizes[dim] < least || sizes[dim] > 1) {
      return in.Invalid(
          {"slice_sizes=", sizes, ", expected 1 in the collapsed or batching dimension ", dim});
    }
  }
  return in.Array(x.type(), extents);
}

StatusOr<Shape> InferScatter(const Inference& in) {
  const int count = in.operand_count() / 2;
  if (count == 0 || in.operand_count() % 2 == 0) {
    return in.Invalid(
        {"has ", in.operand_count(), " operands, expected inputs, indices and as many updates"});
  }
  PICOHLO_ASSIGN_OR_RETURN(const Shape x, in.CommonDims(0, count));
  PICOHLO_ASSIGN_OR_RETURN(const Shape updates, in.CommonDims(count + 1, count));
  for (int i = 0; i < count; ++i) {
    PICOHLO_RETURN_IF_ERROR(in.ExpectOperandType(count + 1 + i, in.operand(i).type()));
  }
  WindowLayout layout;
  PICOHLO_RETURN_IF_ERROR(CheckIndexing(in, kScatterKeys, in.operand(count), layout));
  PICOHLO_RETURN_IF_ERROR(CheckUpdates(in, layout, in.operand(count), updates));
  PICOHLO_RETURN_IF_ERROR(in.ExpectReducer(0, count));
  return in.ArrayPerOperand(count, Extents(x));
}

}  // namespace picohlo::shape_rules
