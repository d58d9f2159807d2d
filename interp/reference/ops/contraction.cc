// Dot and convolution. No operand is narrowed: products are summed in a type that holds both
// operands and the result, and each sum is then converted once.
#include "hlo/ir/ragged_dot.h"
#include "interp/reference/ops/number.h"
#include "interp/reference/ops/rules.h"
#include "interp/reference/ops/wide.h"

namespace picohlo::reference {
namespace {

// One sum. Which member is used depends on the op's types.
struct Total {
  Wide parts[2];
  uint64_t integer = 0;
};

// The arithmetic of one op.
class Summation {
 public:
  explicit Summation(const Op& op) : result_type_(op.out().type()) {
    const ElementType lhs = op.operand(0).type();
    const ElementType rhs = op.operand(1).type();
    const auto is_narrow = [](ElementType t) { return BitWidth(t) < 32 || t == ElementType::kF32; };
    if (IsComplex(lhs) || IsComplex(rhs)) {
      type_ = ElementType::kC128;
    } else if (IsFloat(lhs) || IsFloat(rhs) || IsFloat(RealType(result_type_))) {
      type_ = ElementType::kF64;
      double_is_enough_ = is_narrow(lhs) && is_narrow(rhs) && is_narrow(result_type_);
    }
  }

  // A copy of an operand in scratch, widened, with its dimensions in `order`; or null.
  const std::byte* Arrange(Op& op, int operand, Dims order) const {
    const Literal& x = op.operand(operand);
    std::byte* copy = op.ScratchBytes(static_cast<uint64_t>(x.shape().element_count()) * width());
    if (copy == nullptr) return nullptr;
    std::byte* to = copy;
    for (const int64_t from : Positions(x.shape().dims(), order)) {
      ConvertElement(x.type(), x.at(from), type_, to);
      to += width();
    }
    return copy;
  }

  // The bytes of one element of such a copy.
  int width() const { return ByteWidth(type_); }

  // total += a[0] * b[0] + ... + a[count - 1] * b[count - 1].
  void Add(const std::byte* a, const std::byte* b, int64_t count, Total& total) const {
    if (type_ == ElementType::kS64) {
      for (int64_t i = 0; i < count; ++i) {
        total.integer += Load<uint64_t>(a + 8 * i) * Load<uint64_t>(b + 8 * i);
      }
      return;
    }
    const auto* x = reinterpret_cast<const double*>(a);
    const auto* y = reinterpret_cast<const double*>(b);
    if (double_is_enough_) {
      // Four sums keep the processor from waiting for each addition.
      double sums[4] = {};
      int64_t i = 0;
      for (; i + 4 <= count; i += 4) {
        for (int lane = 0; lane < 4; ++lane) sums[lane] += x[i + lane] * y[i + lane];
      }
      for (; i < count; ++i) total.parts[0].plain += x[i] * y[i];
      total.parts[0].plain += (sums[0] + sums[1]) + (sums[2] + sums[3]);
      return;
    }
    const int parts = PartCount(type_);
    for (int64_t i = 0; i < count; ++i, x += parts, y += parts) {
      const Wide factor[] = {{x[0]}, {x[parts - 1]}};
      AddProduct(parts, factor, y, total.parts);
    }
  }

  void Store(const Total& total, std::byte* element) const {
    if (type_ == ElementType::kS64) {
      ConvertElement(type_, &total.integer, result_type_, element);
    } else {
      StoreParts(PartCount(type_), total.parts, result_type_, element);
    }
  }

 private:
  ElementType result_type_;
  // The type that operands are widened to. Sums of integers wrap.
  ElementType type_ = ElementType::kS64;
  // Whether each product is exact in a double, and the result is much narrower than one.
  bool double_is_enough_ = false;
};

DimVector Join(Dims first, Dims second, Dims third) {
  DimVector joined = first;
  joined.append(second);
  joined.append(third);
  return joined;
}

// A convolution's operands, arranged so that the features to be summed over are adjacent.
class Convolver {
 public:
  Convolver(Op& op, const Summation& summation)
      : summation_(summation),
        labels_(op.Get(attr::kDimLabels)),
        window_(op.Get(attr::kWindow)),
        input_sizes_(Pick(op.operand_dims(0), labels_.input.from(2))),
        kernel_sizes_(Pick(op.operand_dims(1), labels_.kernel.from(2))),
        batches_(op.out().dims()[labels_.output[0]]),
        input_features_(op.operand_dims(0)[labels_.input[1]]),
        group_features_(op.operand_dims(1)[labels_.kernel[0]]),
        output_features_(op.operand_dims(1)[labels_.kernel[1]]),
        feature_groups_(op.Get(attr::kFeatureGroupCount)),
        batch_groups_(op.Get(attr::kBatchGroupCount)),
        input_(summation.Arrange(
            op, 0, Join({labels_.input[0]}, labels_.input.from(2), {labels_.input[1]}))),
        kernel_(summation.Arrange(
            op, 1, Join(labels_.kernel.from(2), {labels_.kernel[1]}, {labels_.kernel[0]}))) {}

  // Sums every output feature of one batch and place. Padding adds nothing.
  void Sum(int64_t batch, Dims placement, Total* sums) const {
    for (int64_t feature = 0; feature < output_features_; ++feature) new (sums + feature) Total();
    if (group_features_ == 0) return;
    DimVector index;
    for (const Dims offset : Indices(kernel_sizes_)) {
      if (!IndexUnderWindow(window_, input_sizes_, placement, offset, index)) continue;
      DimVector tap = offset;
      for (int d = 0; d < tap.size(); ++d) {
        if (window_[d].reversed != 0) tap[d] = kernel_sizes_[d] - 1 - offset[d];
      }
      AddTap(batch, Position(input_sizes_, index), Position(kernel_sizes_, tap), sums);
    }
  }

 private:
  // At most one of the two group counts is above 1.
  void AddTap(int64_t batch, int64_t pixel, int64_t tap, Total* sums) const {
    const int width = summation_.width();
    const int64_t groups = batch_groups_ * feature_groups_;
    const int64_t group_outputs = output_features_ / groups;
    const int64_t pixels = Product(input_sizes_);
    const std::byte* weights = kernel_ + tap * output_features_ * group_features_ * width;
    for (int64_t group = 0; group < groups; ++group) {
      const int64_t image = batch + (batch_groups_ > 1 ? group * batches_ : 0);
      const int64_t feature = feature_groups_ > 1 ? group * group_features_ : 0;
      const std::byte* x = input_ + ((image * pixels + pixel) * input_features_ + feature) * width;
      for (int64_t i = 0; i < group_outputs; ++i, weights += group_features_ * width) {
        summation_.Add(x, weights, group_features_, *sums++);
      }
    }
  }

  const Summation& summation_;
  ConvDims labels_;
  List<WindowDim> window_;
  DimVector input_sizes_;
  DimVector kernel_sizes_;
  int64_t batches_;  // Of the output.
  int64_t input_features_;
  int64_t group_features_;
  int64_t output_features_;
  int64_t feature_groups_;
  int64_t batch_groups_;
  const std::byte* input_;   // Batch, spatial..., feature.
  const std::byte* kernel_;  // Spatial..., output feature, input feature.
};

}  // namespace

Status Dot(Op& op) {
  const Output out = op.out();
  const Summation summation(op);
  const Dims lhs_dims = op.operand_dims(0);
  const Dims rhs_dims = op.operand_dims(1);
  const Dims lhs_batch = op.Get(attr::kLhsBatchDims);
  const Dims rhs_batch = op.Get(attr::kRhsBatchDims);
  const Dims lhs_summed = op.Get(attr::kLhsContractingDims);
  const Dims rhs_summed = op.Get(attr::kRhsContractingDims);
  const DimVector lhs_free = OtherDims(lhs_dims.size(), lhs_batch, lhs_summed);
  const DimVector rhs_free = OtherDims(rhs_dims.size(), rhs_batch, rhs_summed);
  const std::byte* lhs = summation.Arrange(op, 0, Join(lhs_batch, lhs_free, lhs_summed));
  const std::byte* rhs = summation.Arrange(op, 1, Join(rhs_batch, rhs_free, rhs_summed));
  PICOHLO_RETURN_IF_ERROR(op.status());

  const int64_t rows = Product(Pick(lhs_dims, lhs_free));
  const int64_t columns = Product(Pick(rhs_dims, rhs_free));
  const int64_t depth = Product(Pick(lhs_dims, lhs_summed));
  const int64_t line_bytes = depth * summation.width();
  for (int64_t i = 0, n = out.count(); i < n; ++i) {
    const int64_t lhs_line = i / columns;
    const int64_t rhs_line = lhs_line / rows * columns + i % columns;
    Total sum;
    summation.Add(lhs + lhs_line * line_bytes, rhs + rhs_line * line_bytes, depth, sum);
    summation.Store(sum, out.at(i));
  }
  return OkStatus();
}

// Each element of the result sums over the groups, and the terms within them, that reach it.
Status RaggedDot(Op& op) {
  using enum RaggedDotDims::Mode;
  const StatusOr<RaggedDotDims> checked =
      RaggedDotDims::Of(op.instruction(), op.interpreter().arena());
  PICOHLO_RETURN_IF_ERROR(Located(op, checked.status()));
  const RaggedDotDims& dims = *checked;
  if (dims.mode == kBatch) return Dot(op);
  const Output out = op.out();
  const Summation summation(op);
  const Dims lhs_dims = op.operand_dims(0);
  const Dims rhs_dims = op.operand_dims(1);
  const Dims lhs_batch = op.Get(attr::kLhsBatchDims);
  const Dims rhs_batch = op.Get(attr::kRhsBatchDims);
  const Dims lhs_summed = op.Get(attr::kLhsContractingDims);
  const Dims rhs_summed = op.Get(attr::kRhsContractingDims);
  const Dims rhs_group = op.Get(attr::kRhsGroupDims);
  const DimVector lhs_free = OtherDims(lhs_dims.size(), lhs_batch, lhs_summed);
  const DimVector rhs_free = OtherDims(rhs_dims.size(), Join(rhs_batch, rhs_summed, rhs_group));
  const std::byte* lhs = summation.Arrange(op, 0, Sequence(lhs_dims.size()));
  const std::byte* rhs = summation.Arrange(op, 1, Sequence(rhs_dims.size()));
  const Literal& sizes = op.operand(2);
  const int64_t groups = op.operand_dims(2).back();
  auto* ends = op.Scratch<uint64_t>(sizes.shape().element_count());
  PICOHLO_RETURN_IF_ERROR(op.status());
  for (int64_t i = 0; i < sizes.shape().element_count(); ++i) {
    ends[i] = (i % groups > 0 ? ends[i - 1] : 0) + LoadInteger(sizes.type(), sizes.at(i));
  }

  DimVector left = lhs_dims;
  DimVector right = rhs_dims;
  const DimVector outer_dims = Pick(lhs_dims, dims.outer);
  const auto is_in = [&](int64_t group) {
    const int64_t row = sizes.shape().rank() > 1 ? Position(outer_dims, Pick(left, dims.outer)) : 0;
    const int64_t i = row * groups + group;
    return left[dims.ragged] >= static_cast<int64_t>(group > 0 ? ends[i - 1] : 0) &&
           left[dims.ragged] < static_cast<int64_t>(ends[i]);
  };
  const DimVector depths = Pick(lhs_dims, lhs_summed);
  for (const Dims index : Indices(out.dims())) {
    const Dims rest = index.from(dims.mode == kContracting ? 1 : 0);
    Place(rest.first(lhs_batch.size()), lhs_batch, left);
    Place(rest.first(lhs_batch.size()), rhs_batch, right);
    Place(rest.from(lhs_batch.size()).first(lhs_free.size()), lhs_free, left);
    Place(rest.from(lhs_batch.size() + lhs_free.size()), rhs_free, right);
    Total sum;
    const auto add_terms = [&](int64_t group) {
      for (const Dims term : Indices(depths)) {
        Place(term, lhs_summed, left);
        Place(term, rhs_summed, right);
        if (dims.mode == kContracting && !is_in(group)) continue;
        summation.Add(lhs + Position(lhs_dims, left) * summation.width(),
                      rhs + Position(rhs_dims, right) * summation.width(), 1, sum);
      }
    };
    if (dims.mode == kContracting) add_terms(index[0]);
    for (int64_t group = 0; dims.mode == kNonContracting && group < groups; ++group) {
      right[rhs_group[0]] = group;
      if (is_in(group)) add_terms(group);
    }
    summation.Store(sum, out.at(index));
  }
  return OkStatus();
}

Status Convolution(Op& op) {
  const Output out = op.out();
  if (out.count() == 0) return OkStatus();
  const Summation summation(op);
  const Dims labels = ConvDims(op.Get(attr::kDimLabels)).output;
  const int64_t features = out.dims()[labels[1]];
  const Convolver convolver(op, summation);
  auto* sums = op.Scratch<Total>(features);
  PICOHLO_RETURN_IF_ERROR(op.status());
  DimVector places = out.dims();
  places[labels[1]] = 1;
  for (const Dims place : Indices(places)) {
    convolver.Sum(place[labels[0]], Pick(place, labels.from(2)), sums);
    DimVector index = place;
    for (int64_t feature = 0; feature < features; ++feature) {
      index[labels[1]] = feature;
      summation.Store(sums[feature], out.at(index));
    }
  }
  return OkStatus();
}

}  // namespace picohlo::reference
