// Gather and scatter: each index vector places a window in the operand.
#include <algorithm>

#include "interp/reference/ops/reducer.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

// How an array of index vectors addresses an operand.
struct Starts {
  // The operand's index at which the window for one index vector starts, unclamped.
  DimVector At(Dims batch) const {
    const Dims dims = indices.shape().dims();
    DimVector index = batch;
    if (vector_dim < dims.size()) index.insert(static_cast<int>(vector_dim), 0);
    DimVector start = DimVector::Filled(operand_rank, 0);
    Place(Pick(index, indices_batching_dims), operand_batching_dims, start);
    for (int i = 0; i < operand_dims.size(); ++i) {
      if (vector_dim < dims.size()) index[vector_dim] = i;
      start[operand_dims[i]] = LoadIndex(indices.type(), reference::At(indices, index));
    }
    return start;
  }

  Literal indices;
  int64_t vector_dim;
  int operand_rank;
  Dims operand_dims;  // Of each component of an index vector.
  Dims operand_batching_dims;
  Dims indices_batching_dims;
};

DimVector Offset(Dims start, Dims offsets, Dims window_dims) {
  DimVector index = start;
  for (int i = 0; i < window_dims.size(); ++i) index[window_dims[i]] += offsets[i];
  return index;
}

bool Fits(Dims start, Dims sizes, Dims dims) {
  for (int d = 0; d < dims.size(); ++d) {
    if (start[d] < 0 || start[d] > dims[d] - sizes[d]) return false;
  }
  return true;
}

}  // namespace

Status Gather(Op& op) {
  const Output out = op.out();
  const Dims dims = op.operand_dims(0);
  const Dims sizes = op.Get(attr::kSliceSizes);
  const Dims offset_dims = op.Get(attr::kOffsetDims);
  const Starts starts = {op.operand(1),
                         op.Get(attr::kIndexVectorDim),
                         dims.size(),
                         op.Get(attr::kStartIndexMap),
                         op.Get(attr::kOperandBatchingDims),
                         op.Get(attr::kStartIndicesBatchingDims)};
  const DimVector batch_dims = OtherDims(out.rank(), offset_dims);
  const DimVector window_dims =
      OtherDims(dims.size(), op.Get(attr::kCollapsedSliceDims), starts.operand_batching_dims);
  for (const Dims index : Indices(out.dims())) {
    DimVector start = starts.At(Pick(index, batch_dims));
    for (const int64_t d : starts.operand_dims) {
      start[d] = std::clamp<int64_t>(start[d], 0, dims[d] - sizes[d]);
    }
    out.Set(index, At(op.operand(0), Offset(start, Pick(index, offset_dims), window_dims)));
  }
  return OkStatus();
}

// Windows are applied one after another, in the row-major order of their index vectors.
Status Scatter(Op& op) {
  const int count = op.operands().size() / 2;
  const Dims dims = op.operand_dims(0);
  const Dims update_dims = op.operand_dims(count + 1);
  const Dims update_window_dims = op.Get(attr::kUpdateWindowDims);
  const Starts starts = {op.operand(count),
                         op.Get(attr::kIndexVectorDim),
                         dims.size(),
                         op.Get(attr::kScatterDimsToOperandDims),
                         op.Get(attr::kInputBatchingDims),
                         op.Get(attr::kScatterIndicesBatchingDims)};
  const DimVector batch_dims = OtherDims(update_dims.size(), update_window_dims);
  const DimVector window_dims =
      OtherDims(dims.size(), op.Get(attr::kInsertedWindowDims), starts.operand_batching_dims);
  DimVector sizes = DimVector::Filled(dims.size(), 1);
  Place(Pick(update_dims, update_window_dims), window_dims, sizes);

  for (int i = 0; i < count; ++i) CopyValue(op.operand(i), op.out(i).literal());
  if (update_dims.Contains(0)) return OkStatus();
  // Only an element that is updated has a total, and the others keep their bits. Slots are
  // numbered from 1, and 0 stands for none.
  const int64_t size = Product(dims);
  auto* slots = op.Scratch<int64_t>(size);
  Reducer combine(op, 1 + std::min(size, Product(update_dims)));
  PICOHLO_RETURN_IF_ERROR(op.status());
  std::fill_n(slots, size, 0);
  int64_t slots_used = 0;
  DimVector from = update_dims;
  for (const Dims batch : Indices(Pick(update_dims, batch_dims))) {
    const DimVector start = starts.At(batch);
    if (!Fits(start, sizes, dims)) continue;
    Place(batch, batch_dims, from);
    for (const Dims offsets : Indices(Pick(sizes, window_dims))) {
      Place(offsets, update_window_dims, from);
      const int64_t to = Position(dims, Offset(start, offsets, window_dims));
      if (slots[to] == 0) {
        slots[to] = ++slots_used;
        combine.Start(slots[to], op.operands(), to);
      }
      PICOHLO_RETURN_IF_ERROR(
          combine.Fold(slots[to], op.operands().from(count + 1), Position(update_dims, from)));
    }
  }
  for (int64_t i = 0; i < size; ++i) {
    if (slots[i] != 0) combine.Read(slots[i], op.results(), i);
  }
  return OkStatus();
}

}  // namespace picohlo::reference
