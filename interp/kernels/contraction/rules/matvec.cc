#include <algorithm>

#include "interp/kernels/contraction/rules/operands.h"
#include "interp/kernels/contraction/rules/products.h"

namespace picohlo {
namespace {

// Up to this many rows, reading the weights for each is cheaper than packing them for all.
constexpr int64_t kMaxRowsForUnpackedWeights = 3;
// Reading a weight from memory takes about as long as this many multiply-adds in a tile.
constexpr int64_t kCostOfWeight = 4;

}  // namespace

Status LowerTinyGemm(Lowering& lowering, const Contraction& c, const Weights& weights,
                     const Instruction& last) {
  const Placed a = Place(lowering, c.a);
  const Placed b = weights.Read();
  ProductStep step(lowering, c, last);
  auto* params = step.Add(TinyGemm(), "tiny gemm", weights.kernels().tiny_gemm, a, b);
  if (params == nullptr) return lowering.status();
  params->operands.tasks = step.TaskCount(c.groups());
  params->rows = MakeLoop(c.rows(), a.strides[kRowAxis], step.out_strides()[kRowAxis]);
  params->depth = MakeLoop(c.terms(), a.strides[kDepthAxis], b.strides[kDepthAxis]);
  params->column_stride = static_cast<ptrdiff_t>(b.strides[kColumnAxis]);
  return step.Finish();
}

bool IsMatVec(const Contraction& c, const Weights& weights) {
  if (!c.IsMatrixProduct()) return false;
  if (c.sum_type == ElementType::kS32) return c.rows() == 1 && weights.type() == ElementType::kS8;
  return c.rows() <= (weights.ShouldPackAhead() ? 1 : kMaxRowsForUnpackedWeights);
}

Status LowerMatVec(Lowering& lowering, const Contraction& c, const Weights& weights,
                   const Instruction& last) {
  const PanelLayout layout(c, kChannelsInnermost);
  // Weights whose depth is adjacent stream as they are, and may then be shared with a gather.
  const bool packed = weights.ShouldPackAhead() && weights.type() == c.sum_type &&
                      c.columns() > 1 &&
                      (weights.known_strides()[kDepthAxis] != 1 || c.terms() < 64);
  Placed b = packed ? weights.PackAhead(layout) : weights.Read();
  if (!packed && b.strides[kColumnAxis] != 1 && b.strides[kDepthAxis] != 1) {
    b = PlaceTransposed(lowering, weights.view());
    b.strides[kColumnAxis] = 1;
  }
  if (!packed && c.columns() == 1 && b.strides[kDepthAxis] == 1) b.strides[kColumnAxis] = 0;

  // The scale goes on the sums or on the vector, each of which is far smaller than the weights.
  const Scale scale = packed ? Scale() : weights.scale();
  const bool scales_sums = scale.axis == ScaleAxis::kColumn;
  const Scale input_scale = scales_sums ? Scale() : scale;
  const Region column_scales = scales_sums ? lowering.ReadDense(scale.value) : Region();
  Placed a = Place(lowering, c.a);
  if (c.a.value->type() != c.sum_type || input_scale.value != nullptr ||
      (c.terms() > 1 && a.strides[kDepthAxis] != 1)) {
    a = StageInput(lowering, c, a, c.sum_type, {}, input_scale);
  }

  ProductStep step(lowering, c, last);
  auto* params = step.Add(MatVec(), "matvec", weights.kernels().matvec, a, b);
  if (params == nullptr) return lowering.status();
  params->operands.tasks = static_cast<int>(std::min<int64_t>(
      lowering.TaskCount(c.multiply_adds() * kCostOfWeight), c.groups() * layout.panel_count));
  params->rows = MakeLoop(c.rows(), a.strides[kRowAxis], step.out_strides()[kRowAxis]);
  params->b_type = weights.type();
  params->packed = packed;
  params->has_column_scales = scales_sums;
  if (scales_sums) lowering.BindInput(params->column_scales, column_scales);
  params->depth = static_cast<ptrdiff_t>(c.terms());
  params->column_stride = static_cast<ptrdiff_t>(packed ? 1 : b.strides[kColumnAxis]);
  params->depth_stride = static_cast<ptrdiff_t>(b.strides[kDepthAxis]);
  params->panel_stride = static_cast<ptrdiff_t>(
      packed ? layout.panel_stride : layout.panel_columns * b.strides[kColumnAxis]);
  return step.Finish();
}

}  // namespace picohlo
