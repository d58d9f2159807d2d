#include "interp/kernels/indexing/gather.h"
#include "interp/kernels/indexing/scatter.h"
#include "interp/kernels/indexing/wide_totals.h"
#include "interp/lower/indexing/rules.h"

namespace picohlo {
namespace {

struct Layout {
  Dims dims;
  Dims strides;
};

// The dimension numbers of a gather or a scatter, in common terms.
struct Addressing {
  Layout operand;
  Layout indices;
  Layout packed;
  ElementType index_type;
  int64_t index_vector_dim;
  // Of the packed array.
  Dims window_dims;
  // Of the operand.
  Dims collapsed_dims;
  Dims start_dims;
  Dims operand_batching_dims;
  // Of the indices.
  Dims index_batching_dims;
};

// Appends a dimension, merged with the last if together they step evenly through all three arrays.
void AppendMerged(const WalkDim& dim, PerDim<WalkDim>& dims) {
  if (dim.size == 1) return;
  if (!dims.empty() && dims.back().operand_stride == dim.operand_stride * dim.size &&
      dims.back().index_stride == dim.index_stride * dim.size &&
      dims.back().packed_stride == dim.packed_stride * dim.size) {
    dims.back() = {dims.back().size * dim.size, dim.operand_stride, dim.index_stride,
                   dim.packed_stride};
  } else {
    dims.push_back(dim);
  }
}

WalkDim TakeLast(PerDim<WalkDim>& dims) {
  const WalkDim last = dims.back();
  dims.pop_back();
  return last;
}

// Walks the packed array's dimensions in `order`. Neither it nor the operand is empty.
IndexWalk PlanWalk(const Addressing& a, Dims order, Arena& persistent) {
  const DimVector operand_window_dims =
      OtherDims(a.operand.dims.size(), a.collapsed_dims, a.operand_batching_dims);
  const DimVector index_dims = OtherDims(a.indices.dims.size(), {a.index_vector_dim});
  DimVector window = DimVector::Filled(a.operand.dims.size(), 1);
  PerDim<WalkDim> dims;
  int next_index_dim = 0;
  for (const int64_t i : order) {
    WalkDim dim = {.size = a.packed.dims[i], .packed_stride = a.packed.strides[i]};
    if (const int at = a.window_dims.IndexOf(i); at >= 0) {
      window[operand_window_dims[at]] = dim.size;
      dim.operand_stride = a.operand.strides[operand_window_dims[at]];
    } else {
      const int64_t index_dim = index_dims[next_index_dim++];
      dim.index_stride = a.indices.strides[index_dim];
      const int batching = a.index_batching_dims.IndexOf(index_dim);
      if (batching >= 0) dim.operand_stride = a.operand.strides[a.operand_batching_dims[batching]];
    }
    AppendMerged(dim, dims);
  }

  IndexWalk walk;
  if (!dims.empty() && dims.back().index_stride == 0) walk.run = TakeLast(dims);
  if (!dims.empty()) walk.line = TakeLast(dims);
  walk.outer = persistent.Copy(dims.list());
  PerDim<IndexComponent> components;
  for (const int64_t dim : a.start_dims) {
    components.push_back({a.operand.dims[dim] - window[dim], a.operand.strides[dim]});
  }
  walk.components = persistent.Copy(components.list());
  if (a.index_vector_dim < a.indices.dims.size()) {
    walk.component_stride = a.indices.strides[a.index_vector_dim];
  }
  walk.index_type = a.index_type;
  return walk;
}

// It gives its second half of parameters, in order.
bool IsAssignment(const Computation& combiner) {
  if (combiner.has_side_effect()) return false;
  const Instruction& root = *combiner.root();
  const int count = combiner.parameter_count() / 2;
  if (root.Is(Opcode::kTuple)) return root.operands() == combiner.parameters().from(count);
  return count == 1 && &root == combiner.parameter(1);
}

ScatterKernel MatchArithmetic(const Computation& combiner) {
  const auto find = [&](ScatterArithmetic arithmetic) {
    return FindArithmeticScatter(arithmetic, combiner.root()->type());
  };
  if (IsJust(combiner, Opcode::kAdd)) return find(ScatterArithmetic::kAdd);
  if (IsJust(combiner, Opcode::kMaximum)) return find(ScatterArithmetic::kMaximum);
  return IsJust(combiner, Opcode::kMinimum) ? find(ScatterArithmetic::kMinimum) : nullptr;
}

// The most updates that can reach one element.
int64_t MostCollisions(const Instruction& op, const Addressing& a) {
  if (op.Get(attr::kUniqueIndices)) return 1;
  return Product(Pick(a.indices.dims, OtherDims(a.indices.dims.size(), {a.index_vector_dim},
                                                a.index_batching_dims)));
}

// Whether a run repeats an element, or windows can slide along a dimension that they extend in.
bool RunsOverlap(const Addressing& a, const IndexWalk& walk) {
  if (walk.run.size == 1) return false;
  for (int i = 0; i < walk.components.size(); ++i) {
    const int64_t last_start = walk.components[i].last_start;
    if (last_start > 0 && a.operand.dims[a.start_dims[i]] - last_start > 1) return true;
  }
  return walk.run.operand_stride == 0;
}

// A total for each element is fastest, unless there are far more elements than runs to sort.
ScatterParams* AddWideStep(Lowering& lowering, const Instruction& op, const IndexWalk& walk,
                           bool runs_overlap) {
  constexpr int64_t kElementsPerRun = 4;
  const int64_t count = op.shape().element_count();
  const int64_t runs = walk.run_count() * (runs_overlap ? walk.run.size : 1);
  const bool is_dense = count <= kElementsPerRun * runs;
  const Region scratch = lowering.NewScratch(is_dense ? count * WideTotals::WordsOf(op.type()) *
                                                            int64_t{sizeof(double)}
                                                      : runs * int64_t{sizeof(ScatterRun)});
  auto* params =
      is_dense
          ? lowering.AddStep<ScatterParams, RunScatterDenseTotals>(op, "scatter_dense_totals")
          : lowering.AddStep<ScatterParams, RunScatterSortedTotals>(op, "scatter_sorted_totals");
  if (params == nullptr) return nullptr;
  params->opcode = op.callee()->root()->opcode();
  params->runs_overlap = runs_overlap;
  params->result_count = count;
  lowering.BindOutput(params->scratch, scratch);
  return params;
}

ScatterParams* AddScatterStep(Lowering& lowering, const Instruction& op, const Addressing& a,
                              const IndexWalk& walk) {
  const Computation& combiner = *op.callee();
  if (NeedsWideTotals(combiner, MostCollisions(op, a))) {
    return AddWideStep(lowering, op, walk, RunsOverlap(a, walk));
  }
  if (IsAssignment(combiner)) {
    return lowering.AddStep<ScatterParams, RunScatterAssign>(op, "scatter_assign");
  }
  if (const ScatterKernel kernel = MatchArithmetic(combiner)) {
    return lowering.AddStep<ScatterParams>(op, "scatter_arithmetic", 0, kernel);
  }
  const Callee callee = lowering.LowerCallee(combiner);
  auto* params = lowering.AddStep<ScatterParams, RunScatterCall>(op, "scatter_call");
  if (params != nullptr) params->combiner = callee;
  return params;
}

}  // namespace

Status LowerGather(Lowering& lowering, const Instruction& op, const Instruction& /*last*/) {
  const StridedRegion operand = lowering.Read(op.operand(0));
  const StridedRegion indices = lowering.Read(op.operand(1));
  const Region result = lowering.NewResult(&op);
  auto* params = lowering.AddStep<GatherParams, RunGather>(op, "gather");
  if (params == nullptr) return lowering.status();
  params->walk = PlanWalk({.operand = {op.operand(0)->dims(), operand.strides},
                           .indices = {op.operand(1)->dims(), indices.strides},
                           .packed = {op.dims(), RowMajorStrides(op.dims())},
                           .index_type = op.operand(1)->type(),
                           .index_vector_dim = op.Get(attr::kIndexVectorDim),
                           .window_dims = op.Get(attr::kOffsetDims),
                           .collapsed_dims = op.Get(attr::kCollapsedSliceDims),
                           .start_dims = op.Get(attr::kStartIndexMap),
                           .operand_batching_dims = op.Get(attr::kOperandBatchingDims),
                           .index_batching_dims = op.Get(attr::kStartIndicesBatchingDims)},
                          Sequence(op.rank()), lowering.persistent());
  params->width = ByteWidth(op.type());
  params->tasks = lowering.TaskCount(op.shape().element_count());
  lowering.BindInput(params->operand, operand.first);
  lowering.BindInput(params->indices, indices.first);
  lowering.BindOutput(params->result, result);
  return lowering.status();
}

Status LowerScatter(Lowering& lowering, const Instruction& op, const Instruction& /*last*/) {
  const int count = op.operand_count() / 2;
  const Instruction* index_array = op.operand(count);
  const List<Instruction*> update_arrays = op.operands().from(count + 1);
  const Dims update_dims = update_arrays[0]->dims();
  if (Product(update_dims) == 0) {
    for (int i = 0; i < count; ++i) lowering.NewResultFrom(&op, i, op.operand(i));
    return lowering.status();
  }

  auto* arrays = lowering.persistent().NewArray<ScatterArray>(count);
  auto* updates = lowering.temp().NewArray<Region>(count);
  auto* results = lowering.temp().NewArray<Region>(count);
  if (arrays == nullptr || updates == nullptr || results == nullptr) return lowering.status();
  const StridedRegion indices = lowering.Read(index_array);
  DimVector update_strides = RowMajorStrides(update_dims);
  if (count == 1) {
    const StridedRegion view = lowering.Read(update_arrays[0]);
    updates[0] = view.first;
    update_strides = view.strides;
  } else {
    for (int i = 0; i < count; ++i) updates[i] = lowering.ReadDense(update_arrays[i]);
  }
  for (int i = 0; i < count; ++i) results[i] = lowering.NewResultFrom(&op, i, op.operand(i));

  const Dims dims = op.operand(0)->dims();
  const DimVector strides = RowMajorStrides(dims);
  DimVector window_by_window = OtherDims(update_dims.size(), op.Get(attr::kUpdateWindowDims));
  window_by_window.append(op.Get(attr::kUpdateWindowDims));
  const Addressing addressing = {.operand = {dims, strides},
                                 .indices = {index_array->dims(), indices.strides},
                                 .packed = {update_dims, update_strides},
                                 .index_type = index_array->type(),
                                 .index_vector_dim = op.Get(attr::kIndexVectorDim),
                                 .window_dims = op.Get(attr::kUpdateWindowDims),
                                 .collapsed_dims = op.Get(attr::kInsertedWindowDims),
                                 .start_dims = op.Get(attr::kScatterDimsToOperandDims),
                                 .operand_batching_dims = op.Get(attr::kInputBatchingDims),
                                 .index_batching_dims = op.Get(attr::kScatterIndicesBatchingDims)};
  const IndexWalk walk = PlanWalk(addressing, window_by_window, lowering.persistent());
  if (!lowering.status().ok()) return lowering.status();
  ScatterParams* params = AddScatterStep(lowering, op, addressing, walk);
  if (params == nullptr) return lowering.status();
  params->walk = walk;
  params->arrays = {arrays, count};
  lowering.BindInput(params->indices, indices.first);
  for (int i = 0; i < count; ++i) {
    arrays[i].type = op.operand(i)->type();
    lowering.BindInput(arrays[i].updates, updates[i]);
    lowering.BindOutput(arrays[i].result, results[i]);
  }
  return lowering.status();
}

}  // namespace picohlo
