// Contractions, transforms and factorisations.
#include "hlo/ir/attention.h"
#include "hlo/shapes/rules/inference.h"

namespace picohlo::shape_rules {
namespace {

constexpr int kMaxFftRank = 3;

// The declared type, or else the wider of the operands'.
StatusOr<ElementType> ContractionType(const Inference& in) {
  const ElementType lhs = in.operand(0).type();
  const ElementType rhs = in.operand(1).type();
  const ElementType wider = BitWidth(rhs) > BitWidth(lhs) ? rhs : lhs;
  const ElementType type = in.present().is_array() ? in.present().type() : wider;
  if ((IsComplex(lhs) || IsComplex(rhs)) && !IsComplex(type)) {
    return in.Invalid({"the result is ", type, ", expected a complex type like an operand's"});
  }
  return type;
}

// The two lists name dimensions of the two operands that pair up.
Status CheckPaired(const Inference& in, AttributeKey<Dims> lhs_key, AttributeKey<Dims> rhs_key) {
  const Shape lhs = in.operand(0);
  const Shape rhs = in.operand(1);
  PICOHLO_ASSIGN_OR_RETURN(const Dims left, in.DistinctDims(lhs_key, lhs.rank()));
  PICOHLO_ASSIGN_OR_RETURN(const Dims right, in.DistinctDims(rhs_key, rhs.rank()));
  if (Pick(lhs.dims(), left) == Pick(rhs.dims(), right)) return OkStatus();
  return in.Invalid({Info(lhs_key.id).name, "=", left, " of ", lhs, " and ", Info(rhs_key.id).name,
                     "=", right, " of ", rhs, " differ in size"});
}

Status AppendFreeDims(const Inference& in, Shape x, Dims batch, Dims contracting, Dims skipped,
                      Extents& extents) {
  const DimVector free = OtherDims(x.rank(), batch, contracting);
  if (free.size() + batch.size() + contracting.size() != x.rank()) {
    return in.Invalid({"a dimension of ", x, " is both a batch and a contracting one"});
  }
  PICOHLO_RETURN_IF_ERROR(in.ExpectRankWithinLimit(extents.dims.size() + free.size()));
  for (const int64_t d : free) {
    if (!skipped.Contains(d)) extents.Append(x, d);
  }
  return OkStatus();
}

Status CheckGroups(const Inference& in, const ConvDims& labels) {
  PICOHLO_ASSIGN_OR_RETURN(const int64_t feature_groups,
                           in.InRange(attr::kFeatureGroupCount, 1, INT32_MAX));
  PICOHLO_ASSIGN_OR_RETURN(const int64_t batch_groups,
                           in.InRange(attr::kBatchGroupCount, 1, INT32_MAX));
  if (feature_groups > 1 && batch_groups > 1) {
    return in.Invalid({"feature_group_count and batch_group_count are both above 1"});
  }
  const int64_t batch = in.operand(0).dim(labels.input[0]);
  const int64_t features = in.operand(0).dim(labels.input[1]);
  const int64_t kernel_inputs = in.operand(1).dim(labels.kernel[0]);
  const int64_t kernel_outputs = in.operand(1).dim(labels.kernel[1]);
  if (features % feature_groups != 0 || features / feature_groups != kernel_inputs) {
    return in.Invalid({"the input has ", features, " features, expected ", feature_groups,
                       " groups of the kernel's ", kernel_inputs});
  }
  if (batch % batch_groups != 0) {
    return in.Invalid({"a batch of ", batch, " does not divide into ", batch_groups, " groups"});
  }
  if (kernel_outputs % (feature_groups * batch_groups) != 0) {
    return in.Invalid({kernel_outputs, " output features do not divide into ",
                       feature_groups * batch_groups, " groups"});
  }
  return OkStatus();
}

Status ExpectSquareMatrices(const Inference& in) {
  const Shape a = in.operand(0);
  if (a.rank() >= 2 && a.dim(a.rank() - 2) == a.dims().back()) return OkStatus();
  return in.Invalid({"operand 0 is ", a, ", expected square matrices"});
}

}  // namespace

StatusOr<Shape> InferAttention(const Inference& in) {
  const AttentionSteps steps(in.Get(attr::kSteps));
  if (!steps.is_valid) return in.Invalid({"steps has an unknown or misplaced step, or too many"});
  if (in.operand_count() != steps.operand_count) {
    return in.Invalid({"has ", in.operand_count(), " operands, expected ", steps.operand_count});
  }
  const int batch = in.operand(0).rank() - 2;
  for (int i = 0; i < 3; ++i) {
    if (batch >= 0 && batch <= kMaxAttentionBatchRank && in.operand(i).rank() == batch + 2)
      continue;
    return in.Invalid({"operand ", i, " is ", in.operand(i), ", expected one rank of 2 to ",
                       kMaxAttentionBatchRank + 2});
  }
  Extents extents(in.operand(0));
  DimVector& dims = extents.dims;
  for (int i = 1; i < 3; ++i) {
    DimVector expected = in.operand(i).dims();
    for (int d = 0; d < batch; ++d) {
      if (dims[d] == 1) dims[d] = expected[d];
      if (expected[d] != 1) expected[d] = dims[d];
    }
    // The keys share their depth with the queries, and their number with the values.
    expected[batch + 2 - i] = in.operand(i - 1).dim(batch + 2 - i);
    const ElementType type = in.operand(i).type();
    PICOHLO_RETURN_IF_ERROR(
        in.ExpectArray(i, IsCacheType(type) ? type : ElementType::kF32, expected));
  }
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandType(0, ElementType::kF32));
  dims.back() = in.operand(1).dim(batch);
  // The scores are never stored, but they are counted, so they keep to the limits of an array.
  for (int64_t room = kMaxElements; const int64_t size : dims) {
    if (size > room) return in.Invalid({"its scores, ", dims.list(), ", are above the limit"});
    if (size > 0) room /= size;
  }
  for (const AttentionStep& step : steps.list) {
    const int scaled = step.scaled_operand();
    PICOHLO_RETURN_IF_ERROR(in.ExpectArray(step.array, Info(step.kind).array,
                                           scaled < 0 ? dims.list() : in.operand(scaled).dims()));
    PICOHLO_RETURN_IF_ERROR(in.ExpectArray(step.scalar, Info(step.kind).scalar, {}));
  }
  extents.Set(batch + 1, in.operand(2).dims().back(), false);
  return in.Array(ElementType::kF32, extents);
}

StatusOr<Shape> InferCholesky(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(ExpectSquareMatrices(in));
  return in.operand(0);
}

StatusOr<Shape> InferConvolution(const Inference& in) {
  const Shape input = in.operand(0);
  const Shape kernel = in.operand(1);
  PICOHLO_RETURN_IF_ERROR(in.ExpectRankAtLeast(0, 2));
  const ConvDims labels(in.Get(attr::kDimLabels));
  if (labels.input.size() != input.rank() || kernel.rank() != input.rank()) {
    return in.Invalid({"dim_labels are for rank ", labels.input.size(), ", but the operands are ",
                       input, " and ", kernel});
  }
  PICOHLO_RETURN_IF_ERROR(CheckGroups(in, labels));
  Extents slid(input);
  PICOHLO_RETURN_IF_ERROR(SlideWindow(in, labels.input.from(2), slid));
  slid.dims[labels.input[0]] /= in.Get(attr::kBatchGroupCount);
  const List<WindowDim> window = in.Get(attr::kWindow);
  for (int i = 0; i < window.size(); ++i) {
    if (window[i].size != kernel.dim(labels.kernel[2 + i])) {
      return in.Invalid({"window dimension ", i, " has size ", window[i].size,
                         ", expected the kernel's ", kernel.dim(labels.kernel[2 + i])});
    }
  }
  Extents extents(input);
  for (int i = 0; i < input.rank(); ++i) {
    extents.Set(labels.output[i], slid.dims[labels.input[i]],
                input.is_dynamic_dim(labels.input[i]));
  }
  extents.Set(labels.output[1], kernel.dim(labels.kernel[1]),
              kernel.is_dynamic_dim(labels.kernel[1]));
  PICOHLO_ASSIGN_OR_RETURN(const ElementType type, ContractionType(in));
  return in.Array(type, extents);
}

StatusOr<Shape> InferDot(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(CheckPaired(in, attr::kLhsBatchDims, attr::kRhsBatchDims));
  PICOHLO_RETURN_IF_ERROR(CheckPaired(in, attr::kLhsContractingDims, attr::kRhsContractingDims));
  const Shape lhs = in.operand(0);
  const Shape rhs = in.operand(1);
  const Dims lhs_batch = in.Get(attr::kLhsBatchDims);
  const Dims rhs_batch = in.Get(attr::kRhsBatchDims);
  const Dims lhs_contracting = in.Get(attr::kLhsContractingDims);
  Extents extents;
  // A `ragged-dot` gains a dimension of groups, or loses one. RaggedDotDims checks the rest of it.
  const Dims ragged = in.Get(attr::kLhsRaggedDims);
  if (!ragged.empty() && lhs_contracting.Contains(ragged[0])) {
    PICOHLO_RETURN_IF_ERROR(in.ExpectRankAtLeast(2, 1));
    PICOHLO_RETURN_IF_ERROR(in.ExpectRankWithinLimit(1 + lhs_batch.size()));
    extents.Append(in.operand(2), in.operand(2).rank() - 1);
  }
  for (int i = 0; i < lhs_batch.size(); ++i) {
    extents.Append(lhs.dim(lhs_batch[i]),
                   lhs.is_dynamic_dim(lhs_batch[i]) || rhs.is_dynamic_dim(rhs_batch[i]));
  }
  PICOHLO_RETURN_IF_ERROR(AppendFreeDims(in, lhs, lhs_batch, lhs_contracting, {}, extents));
  PICOHLO_RETURN_IF_ERROR(AppendFreeDims(in, rhs, rhs_batch, in.Get(attr::kRhsContractingDims),
                                         in.Get(attr::kRhsGroupDims), extents));
  PICOHLO_ASSIGN_OR_RETURN(const ElementType type, ContractionType(in));
  return in.Array(type, extents);
}

StatusOr<Shape> InferFft(const Inference& in) {
  const Shape x = in.operand(0);
  const Dims lengths = in.Get(attr::kFftLength);
  if (lengths.empty() || lengths.size() > kMaxFftRank || lengths.back() < 0) {
    return in.Invalid({"fft_length=", lengths, ", expected 1 to ", kMaxFftRank, " sizes"});
  }
  PICOHLO_RETURN_IF_ERROR(in.ExpectRankAtLeast(0, lengths.size()));
  const FftType kind = in.Get(attr::kFftType);
  const bool is_double = RealType(x.type()) == ElementType::kF64;
  const ElementType complex = is_double ? ElementType::kC128 : ElementType::kC64;
  PICOHLO_RETURN_IF_ERROR(
      in.ExpectOperandType(0, kind == FftType::kRfft ? RealType(complex) : complex));

  const int64_t length = lengths.back();
  const int64_t half = length == 0 ? 0 : length / 2 + 1;
  DimVector expected(lengths);
  if (kind == FftType::kIrfft) expected.back() = half;
  if (expected != x.dims().from(x.rank() - lengths.size())) {
    return in.Invalid({"operand 0 is ", x, ", expected its dimensions to end in ", expected});
  }
  Extents extents(x);
  extents.dims.back() = kind == FftType::kRfft ? half : length;
  return in.Array(kind == FftType::kIrfft ? RealType(complex) : complex, extents);
}

StatusOr<Shape> InferTriangularSolve(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(ExpectSquareMatrices(in));
  const Shape a = in.operand(0);
  const Shape b = in.operand(1);
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandType(1, a.type()));
  const int batch_rank = a.rank() - 2;
  const int shared = in.Get(attr::kLeftSide) ? batch_rank : batch_rank + 1;
  if (b.rank() != a.rank() || b.dims().first(batch_rank) != a.dims().first(batch_rank) ||
      b.dim(shared) != a.dim(shared)) {
    return in.Invalid({"operand 1 is ", b, ", expected the rank and batch of ", a, ", and size ",
                       a.dim(shared), " in dimension ", shared});
  }
  return b;
}

}  // namespace picohlo::shape_rules
