// Dots whose weights are packed narrow. One copy serves any number of rows.
#include <algorithm>

#include "interp/kernels/narrow/kernels.h"
#include "interp/lower/contraction/needed.h"
#include "interp/lower/contraction/rules.h"
#include "interp/lower/narrow/rules.h"

namespace picohlo {
namespace {

// Up to this many rows, decoding the weights for each is cheaper than unpacking them for all.
constexpr int64_t kMaxMatVecRows = 3;
// Reading a weight from memory takes about as long as this many multiply-adds in a tile.
constexpr int64_t kCostOfWeight = 4;

struct KnownWeights {
  KnownMatrices values;
  // These two may be missing.
  KnownMatrices scales;
  KnownMatrices zero_points;
  ElementType rounded_type = ElementType::kF32;
  // The values are unsigned, less half their range. That is how signed ones are stored.
  bool are_centred = false;
};

KnownWeights OfDequantize(Lowering& lowering, const Instruction& op, ElementType rounded_type) {
  KnownWeights w = {ValuesOf(lowering, op), MatricesOf(lowering, op.operand(1)),
                    MatricesOf(lowering, op.operand(2)), rounded_type};
  if (!w.values || !w.scales || !w.zero_points ||
      !IsWorthPacking(GroupDepth(op), w.values.columns)) {
    return {};
  }
  double zero_point = 1;
  IsSplat(lowering, op.operand(2), zero_point);
  const ElementType type = w.values.type();
  w.are_centred = IsUnsigned(type) && zero_point == 1 << (BitWidth(type) - 1);
  if (w.are_centred || zero_point == 0) w.zero_points = {};
  return w;
}

KnownWeights FindWeights(Lowering& lowering, const Contraction& c, const Weights& weights) {
  if (c.is_convolution() || c.sum_type != ElementType::kF32 || c.b.sizes[kOuterGroupAxis] > 1)
    return {};
  const Instruction* value = c.b.value;
  const bool is_rounded = value->Is(Opcode::kConvert) && IsHalf(value->type());
  const Instruction* op = is_rounded ? value->operand(0) : value;
  if (op->Is(Opcode::kDequantize)) {
    const bool is_as_declared =
        c.b.order == Sequence(op->rank()) && c.depth_dims == 1 && c.channel_dims == 1;
    return is_as_declared ? OfDequantize(lowering, *op, value->type()) : KnownWeights();
  }
  const AxisView& view = weights.view();
  const KnownArray known = lowering.Known(view.value);
  PerAxis strides;
  // Packing would write out a broadcast.
  if (!IsFixed(lowering, known) || FormatOf(weights.type()).bits == 0 ||
      weights.scale().value != nullptr || !IsWorthPacking(c.terms(), c.columns()) ||
      view.value->shape().element_count() > known.constant->shape().element_count() ||
      !view.StridesFrom(known.strides, strides)) {
    return {};
  }
  return {{known.constant, known.data, view.sizes[kGroupAxis], c.terms(), c.columns(),
           strides[kGroupAxis], strides[kDepthAxis], strides[kColumnAxis]}};
}

// The packed arrays, from making them to binding them to a step.
class Packed {
 public:
  Packed(Lowering& lowering, const KnownWeights& w) : lowering_(lowering) {
    values_.first = PackValues(lowering, w.values, weights_.values);
    values_.strides[kGroupAxis] = CeilDiv(w.values.columns, PackedMatrix::kPanelColumns);
    if (w.are_centred)
      weights_.values.type = weights_.values.bits == 4 ? ElementType::kS4 : ElementType::kS8;
    if (w.scales) scales_ = PackPerGroup(lowering, w.scales, weights_.scales);
    if (w.zero_points) zero_points_ = PackPerGroup(lowering, w.zero_points, weights_.zero_points);
    weights_.groups = w.scales ? w.scales.rows : 1;
    weights_.group_depth = w.values.rows / weights_.groups;
    weights_.has_whole_zero_points = !w.zero_points || IsInteger(w.zero_points.type());
    weights_.rounded_type = w.rounded_type;
  }

  const Placed& values() const { return values_; }

  // The step has counted the values, as its `b`.
  void Bind(ContractionStep& step, PackedWeights& weights) const {
    weights = weights_;
    lowering_.Bind(weights.values.panels, values_.first);
    step.BindInput(weights.scales.panels, scales_);
    step.BindInput(weights.zero_points.panels, zero_points_);
  }

 private:
  Lowering& lowering_;
  PackedWeights weights_;
  Placed values_;
  Region scales_;
  Region zero_points_;
};

void LowerPackedMatVec(Lowering& lowering, const Contraction& c, const Packed& packed) {
  Placed a = Place(lowering, c.a);
  if (c.a.value->type() != c.sum_type || a.strides[kDepthAxis] != 1)
    a = StageInput(lowering, c, a, c.sum_type);
  ContractionStep step(lowering, c);
  auto* params = step.Add(kPackedMatVecKernel, "packed matvec", a, packed.values());
  if (params == nullptr) return;
  params->operands.tasks = static_cast<int>(std::min<int64_t>(
      lowering.TaskCount(c.multiply_adds() * kCostOfWeight), packed.values().strides[kGroupAxis]));
  params->rows = {c.rows(), a.strides[kRowAxis], step.out_strides()[kRowAxis]};
  packed.Bind(step, params->weights);
  lowering.BindPrefix(NeededAlong(c, step.needed(), kColumnAxis), params->needed_columns);
  lowering.BindPrefix(NeededAlong(c, step.needed(), kGroupAxis), params->needed_groups);
  lowering.Update(step.Finish());
}

}  // namespace

bool LowerPackedProduct(Lowering& lowering, const Contraction& c, const Weights& weights) {
  const KnownWeights known = FindWeights(lowering, c, weights);
  if (!known.values) return false;
  const Packed packed(lowering, known);
  // The rows of a ragged product are spread over its groups.
  const int64_t groups = c.ragged_kernel != nullptr ? c.b.sizes[kGroupAxis] : 1;
  if (c.rows() <= std::max(kMaxMatVecRows, groups) &&
      (c.rows() <= groups || known.rounded_type == ElementType::kF32)) {
    LowerPackedMatVec(lowering, c, packed);
    return true;
  }
  const auto describe = [&](ContractionStep& step, Gemm& gemm) {
    ImageRef<PackedWeights> ref;
    if (PackedWeights* params = lowering.image().New(ref)) packed.Bind(step, *params);
    gemm.packed_weights = {ref.offset};
    gemm.unpack = lowering.image().Import<UnpackFunction>(kUnpackKernel);
  };
  const Unpacker unpacker = {packed.values(), describe};
  lowering.Update(LowerGemm(lowering, c, weights, &unpacker));
  return true;
}

KnownMatrices PackedValuesOf(Lowering& lowering, const Instruction& op) {
  Contraction c;
  if (!DescribeWithoutEpilogue(op, lowering.target(), c)) return {};
  return FindWeights(lowering, c, Weights(lowering, c)).values;
}

}  // namespace picohlo
