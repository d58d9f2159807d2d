#include "interp/lower/contraction/operands.h"

#include <algorithm>

#include "interp/lower/contraction/gemm_family.h"

namespace picohlo {
namespace {

// How the result is stored: as its sole user transposes it, or as it is declared, provided that the
// channels are then adjacent; else in the kernels' own order.
DimVector ResultOrder(const Contraction& c, const Instruction& last, PerAxis& strides) {
  const Instruction* user = last.sole_user();
  const DimVector declared = Sequence(last.rank());
  const bool transposed = user != nullptr && user->Is(Opcode::kTranspose);
  for (const Dims order : {transposed ? user->dimensions() : declared.list(), declared.list()}) {
    const DimVector dense = RowMajorStrides(Pick(last.dims(), order));
    DimVector by_dim = dense;
    for (int i = 0; i < order.size(); ++i) by_dim[order[i]] = dense[i];
    if (c.out.StridesFrom(by_dim, strides) && strides[kColumnAxis] <= 1 &&
        (!c.depthwise || strides[kGroupAxis] == c.columns())) {
      return order;
    }
  }
  strides = c.out.TransposedStrides();
  return c.out.order;
}

}  // namespace

Placed Place(Lowering& lowering, const AxisView& view) {
  const StridedRegion stored = lowering.Read(view.value);
  Placed placed = {stored.first};
  if (!lowering.status().ok() || view.StridesFrom(stored.strides, placed.strides)) return placed;
  return PlaceTransposed(lowering, view);
}

Placed PlaceTransposed(Lowering& lowering, const AxisView& view) {
  return {lowering.ReadTransposed(view.value, view.order), view.TransposedStrides()};
}

Region ReadScale(Lowering& lowering, const Scale& scale) {
  return scale.columns_first ? lowering.ReadTransposed(scale.value, {1, 0})
                             : lowering.ReadDense(scale.value);
}

Placed StageInput(Lowering& lowering, const Contraction& c, const Placed& a, ElementType type,
                  const InputPadding& padding, const Scale& scale) {
  static constexpr Axis kDense[Stage::kLoops] = {kOuterGroupAxis, kGroupAxis, kRowAxis,  kZAxis,
                                                 kYAxis,          kXAxis,     kDepthAxis};
  // Each channel of the input is repeated for all the columns of its group.
  static constexpr Axis kDepthwise[Stage::kLoops] = {kRowAxis,   kZAxis,     kYAxis,     kXAxis,
                                                     kDepthAxis, kGroupAxis, kColumnAxis};
  Stage stage = {.from_type = c.a.value->type(), .to_type = type, .scale_axis = scale.axis};
  Placed staged;
  int64_t size = 1;
  for (int i = Stage::kLoops - 1; i >= 0; --i) {
    const Axis axis = (c.depthwise ? kDepthwise : kDense)[i];
    const int64_t count = axis == kColumnAxis ? c.columns() : c.a.sizes[axis];
    const bool spatial = axis >= kZAxis && axis <= kXAxis;
    const int64_t low = spatial ? padding.low[axis - kZAxis] : 0;
    stage.loops[i] = {count, a.strides[axis], size};
    stage.to_offset += low * size;
    staged.strides[axis] = size;
    size *= low + count + (spatial ? padding.high[axis - kZAxis] : 0);
  }
  if (scale.axis != ScaleAxis::kDepth) JoinLoops(stage.loops, Stage::kLoops);
  if (stage.loops[Stage::kLoops - 1].second > 1) {
    // Padding separates single elements, which are then runs of their own.
    std::rotate(stage.loops, stage.loops + 1, stage.loops + Stage::kLoops);
  }
  stage.clear_begin = padding.any() ? 0 : size * ByteWidth(type);
  stage.clear_end = (size + 1) * ByteWidth(type);

  const Region factors = scale.value != nullptr ? lowering.ReadDense(scale.value) : Region();
  staged.first = lowering.NewScratch((size + 1) * ByteWidth(type));
  const GemmFamily* family = RequireGemmFamily(lowering, stage.from_type, c.sum_type);
  if (family == nullptr) return staged;
  if (Stage* params = lowering.AddStep(*family->stage, *c.op, "stage input")) {
    *params = stage;
    lowering.BindInput(params->from, a.first);
    if (scale.value != nullptr) lowering.BindInput(params->scale, factors);
    lowering.BindOutput(params->to, staged.first);
  }
  return staged;
}

ProductStep::ProductStep(Lowering& lowering, const Contraction& contraction,
                         const Instruction& last)
    : lowering_(lowering),
      contraction_(contraction),
      match_(ClaimedEpilogue(lowering, contraction, last)) {
  const DimVector order = ResultOrder(contraction, last, out_.strides);
  if (match_.bias != nullptr) bias_ = lowering.ReadDense(match_.bias);
  for (int i = 0; i < match_.epilogue.residual_count; ++i) {
    residuals_[i] = lowering.ReadTransposed(match_.residuals[i], order);
  }
  if (match_.channel_scales != nullptr) channel_scales_ = lowering.ReadDense(match_.channel_scales);
  result_ = lowering.NewTransposedResult(&last, order);
  out_.first = contraction.op->type() == contraction.sum_type
                   ? result_
                   : lowering.NewScratch(last.shape().WithType(contraction.sum_type).byte_size());
}

int ProductStep::TaskCount(int64_t most) const {
  return static_cast<int>(
      std::min<int64_t>(lowering_.TaskCount(contraction_.multiply_adds()), most));
}

void ProductStep::Fill(ProductOperands& operands, const Placed& a, const Placed& b) {
  const Contraction& c = contraction_;
  operands.sum_type = c.sum_type;
  operands.columns = c.columns() * (c.depthwise ? c.groups() : 1);
  for (const Axis axis : {kOuterGroupAxis, kGroupAxis}) {
    operands.groups[axis] = {c.depthwise ? 1 : c.out.sizes[axis], a.strides[axis], b.strides[axis],
                             out_.strides[axis]};
  }
  if (c.is_convolution()) operands.groups[kGroupAxis].channel = operands.columns;
  operands.epilogue = match_.epilogue;
  lowering_.BindInput(operands.a, a.first);
  lowering_.BindInput(operands.b, b.first);
  if (match_.bias != nullptr) lowering_.BindInput(operands.epilogue.bias, bias_);
  for (int i = 0; i < match_.epilogue.residual_count; ++i) {
    lowering_.BindInput(operands.epilogue.residuals[i], residuals_[i]);
  }
  if (match_.channel_scales != nullptr) {
    lowering_.BindInput(operands.epilogue.channel_scales, channel_scales_);
  }
  lowering_.BindOutput(operands.out, out_.first);
}

void ProductStep::AllowOverwritingResiduals(const Placed& a, const Placed& b) {
  for (int i = 0; i < match_.epilogue.residual_count; ++i) {
    const Buffer* residual = residuals_[i].buffer;
    int reads = 0;
    for (const Region read :
         {a.first, b.first, channel_scales_, bias_, residuals_[0], residuals_[1]}) {
      reads += read.buffer == residual ? 1 : 0;
    }
    if (reads == 1) lowering_.AllowOverwrite(out_.first, residuals_[i]);
  }
}

Status ProductStep::Finish() {
  const Instruction& op = *contraction_.op;
  if (op.type() == contraction_.sum_type) return lowering_.status();
  const GemmFamily* family = RequireGemmFamily(lowering_, op.type(), contraction_.sum_type);
  if (family == nullptr) return lowering_.status();
  if (RoundSums* params = lowering_.AddStep(*family->round_sums, op, "round sums")) {
    params->type = op.type();
    params->count = op.shape().element_count();
    lowering_.BindInput(params->from, out_.first);
    lowering_.BindOutput(params->to, result_);
  }
  return lowering_.status();
}

}  // namespace picohlo
