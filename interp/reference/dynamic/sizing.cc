#include "interp/reference/dynamic/sizing.h"

#include <algorithm>

#include "hlo/ir/ragged_dot.h"

namespace picohlo::reference {
namespace {

void AppendPicked(const Sizes& from, Dims picked, Sizes& to) {
  for (const int64_t d : picked) to.push_back(from[d]);
}

void PairPicked(Sizing& s, Sizes& a, Dims of_a, Sizes& b, Dims of_b) {
  for (int i = 0; i < of_a.size(); ++i) s.Pair(a[of_a[i]], b[of_b[i]]);
}

// An operand that keeps its size of 1 is stretched by the caller.
void SizeBinary(Sizing& s) {
  for (int d = 0; d < s.operands[0].size(); ++d) {
    Size& a = s.operands[0][d];
    Size& b = s.operands[1][d];
    if (!a.dynamic || !b.dynamic || (a.value != 1 && b.value != 1)) s.Pair(a, b);
    s.result.push_back(a.value == 1 ? b : a);
  }
}

void SizeBitcast(Sizing& s) {
  const int rank = s.operands[0].size();
  if (s.op.rank() < rank) s.RequireBound(0, rank - 1);
  for (int d = 0; d < s.op.rank(); ++d) {
    s.result.push_back(d < rank ? s.operands[0][d] : Size{s.op.dims()[d], false});
  }
}

void SizeBroadcast(Sizing& s) {
  s.result = SizesOf(s.op.shape().WithDynamicDims(0));
  for (int d = 0; d < s.operands[0].size(); ++d) s.result[s.op.dimensions()[d]] = s.operands[0][d];
}

void SizeConcatenate(Sizing& s) {
  const int64_t axis = s.op.dimensions()[0];
  const DimVector others = OtherDims(s.op.rank(), {axis});
  Size total = {0, false};
  for (int i = 0; i < s.values.size(); ++i) {
    PairPicked(s, s.operands[0], others, s.operands[i], others);
    total = {total.value + s.operands[i][axis].value, total.dynamic || s.operands[i][axis].dynamic};
  }
  for (int i = 0; i < s.values.size(); ++i) {
    PairPicked(s, s.operands[0], others, s.operands[i], others);
  }
  s.result = s.operands[0];
  s.result[axis] = total;
}

void SizePad(Sizing& s) {
  s.result = s.operands[0];
  for (int d = 0; d < s.result.size(); ++d) {
    const auto [low, high, interior] = s.op.Get(attr::kPadding)[d];
    int64_t& size = s.result[d].value;
    size = low + high + (size == 0 ? 0 : size + (size - 1) * interior);
    if (size < 0)
      s.Fail(StatusCode::kInvalidArgument, {"padding leaves dimension ", d, " a negative size"});
  }
}

// A slice of a static size may have asked for more of operand 0 than there is.
void RequireSliceExists(Sizing& s) {
  const Dims actual = s.values[0].shape().dims();
  for (int d = 0; d < actual.size() && !ValuesOf(s.result).Contains(0); ++d) {
    if (s.operands[0][d].value <= actual[d]) continue;
    s.Fail(StatusCode::kInvalidArgument, {"the slice needs ", s.operands[0][d].value,
                                          " elements in dimension ", d, ", which has ", actual[d]});
  }
}

void SizeSlice(Sizing& s) {
  for (int d = 0; d < s.op.rank(); ++d) {
    const auto [start, limit, stride] = s.op.Get(attr::kSlice)[d];
    Size& x = s.operands[0][d];
    if (s.op.dims()[d] == 1) {
      x.value = std::max(x.value, start + 1);
      s.result.push_back({1, false});
    } else {
      const int64_t length = std::max<int64_t>(std::min(limit, x.value) - start, 0);
      s.result.push_back({CeilDiv(length, stride), x.dynamic});
    }
  }
  RequireSliceExists(s);
}

// A window as long as the bound is the whole dimension. A shorter one keeps its size.
Size WindowOf(Size& x, int64_t bound, int64_t size) {
  if (size == bound) return x;
  x.value = std::max(x.value, size);
  return {size, false};
}

void SizeDynamicSlice(Sizing& s) {
  for (int d = 0; d < s.op.rank(); ++d) {
    s.result.push_back(WindowOf(s.operands[0][d], s.op.operand(0)->dims()[d], s.op.dims()[d]));
  }
  RequireSliceExists(s);
}

void SizeGather(Sizing& s) {
  Sizes& x = s.operands[0];
  Sizes& indices = s.operands[1];
  const int64_t vector_dim = s.op.Get(attr::kIndexVectorDim);
  if (vector_dim < indices.size()) s.RequireBound(1, vector_dim);
  const Dims batching = s.op.Get(attr::kOperandBatchingDims);
  PairPicked(s, x, batching, indices, s.op.Get(attr::kStartIndicesBatchingDims));
  const DimVector window_dims = OtherDims(x.size(), s.op.Get(attr::kCollapsedSliceDims), batching);
  const DimVector index_dims = OtherDims(indices.size(), {vector_dim});
  s.slice_sizes = s.op.Get(attr::kSliceSizes);
  for (int d = 0, windows = 0; d < s.op.rank(); ++d) {
    if (s.op.Get(attr::kOffsetDims).Contains(d)) {
      const int64_t dim = window_dims[windows++];
      s.result.push_back(WindowOf(x[dim], s.op.operand(0)->dims()[dim], s.slice_sizes[dim]));
      s.slice_sizes[dim] = s.result.back().value;
    } else {
      s.result.push_back(indices[index_dims[d - windows]]);
    }
  }
  for (const int64_t d : s.op.Get(attr::kCollapsedSliceDims)) {
    x[d].value = std::max(x[d].value, s.slice_sizes[d]);
  }
  RequireSliceExists(s);
  s.changed = attr::kSliceSizes(s.slice_sizes);
}

void SizeScatter(Sizing& s) {
  const int count = s.values.size() / 2;
  Sizes& x = s.operands[0];
  Sizes& indices = s.operands[count];
  Sizes& updates = s.operands[count + 1];
  const int64_t vector_dim = s.op.Get(attr::kIndexVectorDim);
  if (vector_dim < indices.size()) s.RequireBound(count, vector_dim);
  const Dims batching = s.op.Get(attr::kInputBatchingDims);
  const Dims windows = s.op.Get(attr::kUpdateWindowDims);
  const DimVector window_dims = OtherDims(x.size(), s.op.Get(attr::kInsertedWindowDims), batching);
  // A size may have to pass from the updates to the indices, to one operand, and to the others.
  for (int round = 0; round < 3; ++round) {
    s.PairAll(0, count);
    s.PairAll(count + 1, count);
    PairPicked(s, x, batching, indices, s.op.Get(attr::kScatterIndicesBatchingDims));
    PairPicked(s, indices, OtherDims(indices.size(), {vector_dim}), updates,
               OtherDims(updates.size(), windows));
    for (int i = 0; i < windows.size(); ++i) {
      Size& window = updates[windows[i]];
      const bool is_whole = window.value == s.op.operand(0)->dims()[window_dims[i]];
      if (is_whole && !window.dynamic) window = x[window_dims[i]];
    }
  }
  s.result = x;
}

void SizeDot(Sizing& s) {
  Sizes& lhs = s.operands[0];
  Sizes& rhs = s.operands[1];
  const Dims lhs_batch = s.op.Get(attr::kLhsBatchDims);
  const Dims rhs_batch = s.op.Get(attr::kRhsBatchDims);
  const Dims lhs_summed = s.op.Get(attr::kLhsContractingDims);
  const Dims rhs_summed = s.op.Get(attr::kRhsContractingDims);
  PairPicked(s, lhs, lhs_batch, rhs, rhs_batch);
  PairPicked(s, lhs, lhs_summed, rhs, rhs_summed);
  AppendPicked(lhs, lhs_batch, s.result);
  AppendPicked(lhs, OtherDims(lhs.size(), lhs_batch, lhs_summed), s.result);
  for (const int64_t d : OtherDims(rhs.size(), rhs_batch, rhs_summed)) {
    if (!s.op.Get(attr::kRhsGroupDims).Contains(d)) s.result.push_back(rhs[d]);
  }
}

void SizeRaggedDot(Sizing& s) {
  const StatusOr<RaggedDotDims> checked = RaggedDotDims::Of(s.op, s.arena);
  s.status = checked.status();
  if (!checked.ok()) return;
  const RaggedDotDims& dims = *checked;
  Sizes& lhs = s.operands[0];
  Sizes& rhs = s.operands[1];
  Sizes& groups = s.operands[2];
  const Dims rhs_group = s.op.Get(attr::kRhsGroupDims);
  if (dims.mode != RaggedDotDims::Mode::kBatch) {
    // The second round hands what the right operand has told the left one on to the groups.
    for (int round = 0; round < 2; ++round) {
      PairPicked(s, groups, Sequence(groups.size() - 1), lhs, dims.outer);
      s.result = {};
      SizeDot(s);
    }
    PairPicked(s, rhs, rhs_group, groups, {groups.size() - 1});
  }
  s.result = {};
  if (dims.mode == RaggedDotDims::Mode::kContracting) s.result.push_back(groups.back());
  SizeDot(s);
}

void SizeTopK(Sizing& s) {
  s.result = s.operands[0];
  s.result.back().value = std::min(s.result.back().value, s.op.Get(attr::kK));
  s.changed = attr::kK(s.result.back().value);
}

void SizeBatchNorm(Sizing& s) {
  Sizes& x = s.operands[0];
  Size& features = x[s.op.Get(attr::kFeatureIndex)];
  const DimVector all = Sequence(x.size());
  for (int round = 0; round < 2; ++round) {
    for (int i = 1; i < s.values.size(); ++i) {
      if (s.operands[i].size() == 1) {
        s.Pair(features, s.operands[i][0]);
      } else {
        PairPicked(s, x, all, s.operands[i], all);
      }
    }
  }
  s.result = x;
  s.statistics.push_back(features);
}

void SizeFft(Sizing& s) {
  s.result = s.operands[0];
  for (int d = s.op.rank() - s.op.Get(attr::kFftLength).size(); d < s.op.rank(); ++d) {
    s.RequireBound(0, d);
    s.result[d] = {s.op.dims()[d], false};
  }
}

void SizeTriangular(Sizing& s) {
  Sizes& a = s.operands[0];
  const int rows = a.size() - 2;
  s.Pair(a[rows], a[rows + 1]);
  if (s.op.Is(Opcode::kTriangularSolve)) {
    PairPicked(s, a, Sequence(rows), s.operands[1], Sequence(rows));
    s.Pair(a[rows], s.operands[1][s.op.Get(attr::kLeftSide) ? rows : rows + 1]);
    a[rows + 1] = a[rows];
  }
  s.result = s.operands[s.values.size() - 1];
}

}  // namespace

Sizes SizesOf(Shape shape) {
  Sizes sizes;
  for (int d = 0; d < shape.rank(); ++d) sizes.push_back({shape.dim(d), shape.is_dynamic_dim(d)});
  return sizes;
}

DimVector ValuesOf(const Sizes& sizes) {
  DimVector values;
  for (const Size& size : sizes) values.push_back(size.value);
  return values;
}

DimMask MaskOf(const Sizes& sizes) {
  DimMask mask = 0;
  for (int d = 0; d < sizes.size(); ++d) mask |= DimMask{sizes[d].dynamic} << d;
  return mask;
}

void Sizing::Fail(StatusCode code, List<Piece> pieces) {
  if (status.ok()) status = arena.Fail(code, pieces);
}

void Sizing::Pair(Size& a, Size& b) {
  if (a.dynamic && b.dynamic && a.value != b.value && check != ShapeCheck::kIgnore) {
    Fail(StatusCode::kInvalidArgument, {"the sizes ", a.value, " and ", b.value, " must be equal"});
  }
  a = b = {std::min(a.value, b.value), a.dynamic || b.dynamic};
}

void Sizing::PairAll(int first, int count) {
  Sizes* model = nullptr;
  // The second round hands what the model has learnt to the operands before.
  for (int i = 0; i < 2 * count; ++i) {
    Sizes& sizes = operands[first + i % count];
    if (sizes.empty()) continue;
    if (model == nullptr) model = &sizes;
    for (int d = 0; d < sizes.size(); ++d) Pair((*model)[d], sizes[d]);
  }
}

void Sizing::RequireBound(int operand, int64_t dimension) {
  const int64_t bound = op.operand(operand)->dims()[dimension];
  if (operands[operand][dimension].value == bound) return;
  Fail(StatusCode::kInvalidArgument,
       {"dimension ", dimension, " of operand ", operand, " has size ",
        operands[operand][dimension].value, ", expected ", bound});
}

void SizeOp(Sizing& s) {
  switch (s.op.opcode()) {
    case Opcode::kBatchNormGrad:
    case Opcode::kBatchNormInference:
    case Opcode::kBatchNormTraining:
      return SizeBatchNorm(s);
    case Opcode::kBitcastConvert:
      return SizeBitcast(s);
    case Opcode::kBroadcast:
      return SizeBroadcast(s);
    case Opcode::kCholesky:
    case Opcode::kTriangularSolve:
      return SizeTriangular(s);
    case Opcode::kConcatenate:
      return SizeConcatenate(s);
    case Opcode::kConvolution:
    case Opcode::kCustomCall:
    case Opcode::kReduceWindow:
    case Opcode::kSelectAndScatter:
      return SizeWindowed(s);
    case Opcode::kDot:
      return SizeDot(s);
    case Opcode::kDynamicSlice:
      return SizeDynamicSlice(s);
    case Opcode::kDynamicUpdateSlice:
      s.result = s.operands[0] = SizesOf(s.op.shape().WithDynamicDims(0));
      return;
    case Opcode::kFft:
      return SizeFft(s);
    case Opcode::kGather:
      return SizeGather(s);
    case Opcode::kGetDimensionSize:
      return;
    case Opcode::kIota:
    case Opcode::kRng:
      s.result = SizesOf(s.op.shape().WithDynamicDims(0));
      return;
    case Opcode::kPad:
      return SizePad(s);
    case Opcode::kRaggedDot:
      return SizeRaggedDot(s);
    case Opcode::kReduce:
      s.PairAll(0, s.values.size());
      return AppendPicked(s.operands[0], OtherDims(s.operands[0].size(), s.op.dimensions()),
                          s.result);
    case Opcode::kScatter:
      return SizeScatter(s);
    case Opcode::kSlice:
      return SizeSlice(s);
    case Opcode::kTopK:
      return SizeTopK(s);
    case Opcode::kTranspose:
      return AppendPicked(s.operands[0], s.op.dimensions(), s.result);
    case Opcode::kAllReduce:
    case Opcode::kCollectivePermute:
      if (s.values.size() > 1) {
        return s.Fail(StatusCode::kUnimplemented, {"with dynamic dimensions it takes one operand"});
      }
      s.result = s.operands[0];
      return;
    case Opcode::kClamp:
    case Opcode::kGelu:
    case Opcode::kMap:
    case Opcode::kReverse:
    case Opcode::kSelect:
    case Opcode::kSort:
      s.PairAll(0, s.values.size());
      s.result = s.operands[s.values.size() / 2];
      return;
    default:
      if (!IsElementwise(s.op.opcode())) {
        return s.Fail(StatusCode::kUnimplemented, {"this op takes no dynamic dimensions"});
      }
      if (s.values.size() == 2) return SizeBinary(s);
      s.result = s.operands[0];
  }
}

}  // namespace picohlo::reference
