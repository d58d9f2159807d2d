// Ops that move elements without looking at them.
#include <algorithm>

#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

// Each start is clamped so that a box of `sizes` lies within `dims`.
DimVector ClampedStarts(List<Literal> starts, Dims dims, Dims sizes) {
  DimVector clamped;
  for (int d = 0; d < dims.size(); ++d) {
    const int64_t start = LoadIndex(starts[d].type(), starts[d].data());
    clamped.push_back(std::clamp<int64_t>(start, 0, dims[d] - sizes[d]));
  }
  return clamped;
}

DimVector Plus(Dims a, Dims b) {
  DimVector sum;
  for (int d = 0; d < a.size(); ++d) sum.push_back(a[d] + b[d]);
  return sum;
}

void CopyBox(const Literal& box, Dims starts, const Output& out) {
  for (const Dims index : Indices(box.shape().dims())) out.Set(Plus(starts, index), At(box, index));
}

}  // namespace

Status Broadcast(Op& op) {
  const Output out = op.out();
  const Dims mapping = op.Get(attr::kDimensions);
  const Dims dims = op.operand_dims(0);
  for (const Dims index : Indices(out.dims())) {
    DimVector from;
    for (int d = 0; d < dims.size(); ++d) from.push_back(dims[d] == 1 ? 0 : index[mapping[d]]);
    out.Set(index, At(op.operand(0), from));
  }
  return OkStatus();
}

Status Transpose(Op& op) {
  const Output out = op.out();
  int64_t to = 0;
  for (const int64_t from : Positions(op.operand_dims(0), op.Get(attr::kDimensions))) {
    out.Set(to++, op.operand(0).at(from));
  }
  return OkStatus();
}

Status Reverse(Op& op) {
  const Output out = op.out();
  const Dims reversed = op.Get(attr::kDimensions);
  for (const Dims index : Indices(out.dims())) {
    DimVector from = index;
    for (const int64_t d : reversed) from[d] = out.dims()[d] - 1 - index[d];
    out.Set(index, At(op.operand(0), from));
  }
  return OkStatus();
}

Status Slice(Op& op) {
  const Output out = op.out();
  const List<SliceDim> slice = op.Get(attr::kSlice);
  for (const Dims index : Indices(out.dims())) {
    DimVector from;
    for (int d = 0; d < out.rank(); ++d)
      from.push_back(slice[d].start + index[d] * slice[d].stride);
    out.Set(index, At(op.operand(0), from));
  }
  return OkStatus();
}

Status DynamicSlice(Op& op) {
  const Output out = op.out();
  const DimVector starts = ClampedStarts(op.operands().from(1), op.operand_dims(0), out.dims());
  for (const Dims index : Indices(out.dims())) {
    out.Set(index, At(op.operand(0), Plus(starts, index)));
  }
  return OkStatus();
}

Status DynamicUpdateSlice(Op& op) {
  const Output out = op.out();
  CopyValue(op.operand(0), op.result());
  CopyBox(op.operand(1), ClampedStarts(op.operands().from(2), out.dims(), op.operand_dims(1)), out);
  return OkStatus();
}

Status Concatenate(Op& op) {
  const int64_t dimension = op.Get(attr::kDimensions)[0];
  DimVector starts = DimVector::Filled(op.out().rank(), 0);
  for (const Literal& part : op.operands()) {
    CopyBox(part, starts, op.out());
    starts[dimension] += part.shape().dim(dimension);
  }
  return OkStatus();
}

Status Pad(Op& op) {
  const Output out = op.out();
  const List<PadDim> padding = op.Get(attr::kPadding);
  out.Fill(op.operand(1).data());
  for (const Dims index : Indices(op.operand_dims(0))) {
    DimVector to;
    bool kept = true;  // Negative padding crops.
    for (int d = 0; d < out.rank(); ++d) {
      to.push_back(padding[d].low + index[d] * padding[d].interior + index[d]);
      kept = kept && to[d] >= 0 && to[d] < out.dims()[d];
    }
    if (kept) out.Set(to, At(op.operand(0), index));
  }
  return OkStatus();
}

Status GetDimensionSize(Op& op) {
  StoreBits(op.out().type(), op.operand_dims(0)[op.Get(attr::kDimensions)[0]], op.out().at(0));
  return OkStatus();
}

}  // namespace picohlo::reference
