#include "hlo/types/accumulator.h"
#include "sharding/partition/ops/ops.h"

namespace picohlo::spmd {
namespace {

// Partial sums stay as wide as the accumulator, so that a result is rounded once, as it was.
Shape PartialShape(SplitOp& s) {
  const ElementType type = s.op.type();
  if (IsInteger(type) || !s.Contracted().is_split()) return Shape::Scalar(type);
  return Shape::Scalar(AccumulatorType(s.op.operand(0)->type(), s.op.operand(1)->type(), type));
}

Instruction* Sum(SplitOp& s, Instruction* partial) {
  return s.b.Convert(s.Combine(partial, Opcode::kAdd), s.op.type());
}

Instruction* Zero(SplitOp& s, int operand) { return s.b.Scalar(s.op.operand(operand)->type(), 0); }

// A tile of a long window meets a stretch of the input about as long, wherever the results lie.
Halo HaloOfWindowTile(Arena& arena, const WindowDim& w, int64_t input_size, int64_t output_size,
                      Split split) {
  const int64_t taps = w.size / split.count();
  const int64_t length = (taps - 1) * w.window_dilation + (output_size - 1) * w.stride + 1;
  const auto span_of = [&](int tile) {
    const int64_t origin = tile * taps * w.window_dilation - w.pad_low;
    return Span{origin, origin, origin + length};
  };
  return {Cover(arena, split, length, input_size, span_of),
          {.size = taps, .stride = w.stride, .window_dilation = w.window_dilation}};
}

}  // namespace

// Both operands' padding is cleared, since 0 times a NaN is a NaN.
Instruction* SplitDot(SplitOp& s) {
  Instruction* lhs = s.FilledOperand(0, Zero(s, 0));
  Instruction* rhs = s.FilledOperand(1, Zero(s, 1));
  return Sum(s, s.Local({lhs, rhs}, {}, PartialShape(s)));
}

Instruction* SplitConvolution(SplitOp& s) {
  const ConvDims labels(s.op.Get(attr::kDimLabels));
  const List<WindowDim> whole_window = s.op.Get(attr::kWindow);
  const Dims input_dims = s.op.operand(0)->dims();
  auto* window = s.temp.NewArray<WindowDim>(whole_window.size());
  auto* wanted = s.temp.NewArray<Cover>(input_dims.size());
  if (!s.b.ok()) return nullptr;
  for (int i = 0; i < labels.spatial_rank(); ++i) {
    const int64_t dim = labels.input[2 + i];
    window[i] = whole_window[i];
    const bool is_reduced = s.IsSplitAs(FactorKind::kReduced, 0, dim);
    if (!is_reduced && !s.IsSplitAs(FactorKind::kShifted, 0, dim)) continue;
    const Halo halo = (is_reduced ? HaloOfWindowTile : HaloOf)(
        s.temp, window[i], input_dims[dim], s.op.dims()[labels.output[2 + i]], s.SplitAt(0, dim));
    wanted[dim] = halo.input;
    window[i] = halo.window;
  }
  Instruction* input = s.Fetch(0, {wanted, input_dims.size()}, Zero(s, 0));
  const auto feature = static_cast<int>(labels.input[1]);
  if (s.IsSplitAs(FactorKind::kReduced, 0, feature)) {
    input = s.b.FillPadding(input, feature, input_dims[feature], s.SplitAt(0, feature), Zero(s, 0));
  }
  Instruction* kernel = s.FilledOperand(1, Zero(s, 1));
  const auto groups = [&](AttributeKey<int64_t> key) {
    return key(ShardSize(s.op.Get(key), s.SplitAt(1, labels.kernel[1])));
  };
  Instruction* result = s.Local({input, kernel},
                                {attr::kWindow({window, whole_window.size()}),
                                 groups(attr::kFeatureGroupCount), groups(attr::kBatchGroupCount)},
                                PartialShape(s));
  for (int i = 0; i < labels.spatial_rank(); ++i) {
    const auto dim = static_cast<int>(labels.output[2 + i]);
    result = TrimToTile(s, result, dim, whole_window[i], s.op.dims()[dim], s.SplitAt(2, dim));
  }
  return Sum(s, result);
}

}  // namespace picohlo::spmd
