// Dot and convolution. Operands are converted to the compute type of the result, products are
// summed there, and each sum is rounded once.
#include <cmath>

#include "interp/reference/ops/arithmetic.h"
#include "interp/reference/ops/number.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

template <typename T>
void AddFusedProducts(const std::byte* a, const std::byte* b, int64_t count, std::byte* sum) {
  T total = Load<T>(sum);
  for (int64_t i = 0; i < count; ++i, a += sizeof(T), b += sizeof(T)) {
    total = std::fma(Load<T>(a), Load<T>(b), total);
  }
  Store(total, sum);
}

// sum += a[0] * b[0], then a[1] * b[1], and so on.
void AddProducts(ElementType type, const std::byte* a, const std::byte* b, int64_t count,
                 std::byte* sum) {
  if (type == ElementType::kF32) return AddFusedProducts<float>(a, b, count, sum);
  if (type == ElementType::kF64) return AddFusedProducts<double>(a, b, count, sum);
  for (int64_t i = 0; i < count; ++i, a += ByteWidth(type), b += ByteWidth(type)) {
    std::byte product[sizeof(math::C128)];
    Arithmetic(Opcode::kMultiply, type, a, b, product);
    Arithmetic(Opcode::kAdd, type, sum, product, sum);
  }
}

DimVector Join(Dims first, Dims second, Dims third) {
  DimVector joined = first;
  joined.append(second);
  joined.append(third);
  return joined;
}

// A copy of an operand in scratch, converted to `type`, with its dimensions in `order`; or null.
const std::byte* Arrange(Op& op, const Literal& x, Dims order, ElementType type) {
  std::byte* copy = op.ScratchBytes(x.shape().WithType(type).byte_size());
  if (copy == nullptr) return nullptr;
  const DimVector dims = Pick(x.shape().dims(), order);
  for (const Dims index : Indices(x.shape().dims())) {
    const int64_t position = Position(dims, Pick(index, order));
    ConvertElement(x.type(), At(x, index), type, copy + position * ByteWidth(type));
  }
  return copy;
}

// A convolution's operands, arranged so that the features to be summed over are adjacent.
class Convolver {
 public:
  explicit Convolver(Op& op)
      : labels_(op.Get(attr::kDimLabels)),
        window_(op.Get(attr::kWindow)),
        type_(ComputeType(op.out().type())),
        input_sizes_(Pick(op.operand_dims(0), labels_.input.from(2))),
        kernel_sizes_(Pick(op.operand_dims(1), labels_.kernel.from(2))),
        batches_(op.out().dims()[labels_.output[0]]),
        input_features_(op.operand_dims(0)[labels_.input[1]]),
        group_features_(op.operand_dims(1)[labels_.kernel[0]]),
        output_features_(op.operand_dims(1)[labels_.kernel[1]]),
        feature_groups_(op.Get(attr::kFeatureGroupCount)),
        batch_groups_(op.Get(attr::kBatchGroupCount)),
        input_(Arrange(op, op.operand(0),
                       Join({labels_.input[0]}, labels_.input.from(2), {labels_.input[1]}), type_)),
        kernel_(Arrange(op, op.operand(1),
                        Join(labels_.kernel.from(2), {labels_.kernel[1]}, {labels_.kernel[0]}),
                        type_)) {}

  // Sums every output feature of one batch and place. Padding adds nothing.
  void Sum(int64_t batch, Dims placement, std::byte* sums) const {
    std::memset(sums, 0, output_features_ * ByteWidth(type_));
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
  void AddTap(int64_t batch, int64_t pixel, int64_t tap, std::byte* sums) const {
    const int width = ByteWidth(type_);
    for (int64_t feature = 0; feature < output_features_; ++feature) {
      const int64_t batch_group = feature / (output_features_ / batch_groups_);
      const int64_t feature_group = feature / (output_features_ / feature_groups_);
      const int64_t image = batch_group * batches_ + batch;
      const int64_t from_input = (image * Product(input_sizes_) + pixel) * input_features_ +
                                 feature_group * group_features_;
      const int64_t from_kernel = (tap * output_features_ + feature) * group_features_;
      AddProducts(type_, input_ + from_input * width, kernel_ + from_kernel * width,
                  group_features_, sums + feature * width);
    }
  }

  ConvDims labels_;
  List<WindowDim> window_;
  ElementType type_;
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
  const ElementType type = ComputeType(out.type());
  const Dims lhs_dims = op.operand_dims(0);
  const Dims rhs_dims = op.operand_dims(1);
  const Dims lhs_batch = op.Get(attr::kLhsBatchDims);
  const Dims rhs_batch = op.Get(attr::kRhsBatchDims);
  const Dims lhs_summed = op.Get(attr::kLhsContractingDims);
  const Dims rhs_summed = op.Get(attr::kRhsContractingDims);
  const DimVector lhs_free = OtherDims(lhs_dims.size(), lhs_batch, lhs_summed);
  const DimVector rhs_free = OtherDims(rhs_dims.size(), rhs_batch, rhs_summed);
  const std::byte* lhs = Arrange(op, op.operand(0), Join(lhs_batch, lhs_free, lhs_summed), type);
  const std::byte* rhs = Arrange(op, op.operand(1), Join(rhs_batch, rhs_free, rhs_summed), type);
  PICOHLO_RETURN_IF_ERROR(op.status());

  const int64_t rows = Product(Pick(lhs_dims, lhs_free));
  const int64_t columns = Product(Pick(rhs_dims, rhs_free));
  const int64_t depth = Product(Pick(lhs_dims, lhs_summed));
  const int64_t line_bytes = depth * ByteWidth(type);
  for (int64_t i = 0, n = out.count(); i < n; ++i) {
    const int64_t lhs_line = i / columns;
    const int64_t rhs_line = lhs_line / rows * columns + i % columns;
    std::byte sum[sizeof(math::C128)] = {};
    AddProducts(type, lhs + lhs_line * line_bytes, rhs + rhs_line * line_bytes, depth, sum);
    ConvertElement(type, sum, out.type(), out.at(i));
  }
  return OkStatus();
}

Status Convolution(Op& op) {
  const Output out = op.out();
  if (out.count() == 0) return OkStatus();
  const ElementType type = ComputeType(out.type());
  const Dims labels = ConvDims(op.Get(attr::kDimLabels)).output;
  const int64_t features = out.dims()[labels[1]];
  const Convolver convolver(op);
  std::byte* sums = op.ScratchBytes(features * ByteWidth(type));
  PICOHLO_RETURN_IF_ERROR(op.status());
  DimVector places = out.dims();
  places[labels[1]] = 1;
  for (const Dims place : Indices(places)) {
    convolver.Sum(place[labels[0]], Pick(place, labels.from(2)), sums);
    DimVector index = place;
    for (int64_t feature = 0; feature < features; ++feature) {
      index[labels[1]] = feature;
      ConvertElement(type, sums + feature * ByteWidth(type), out.type(), out.at(index));
    }
  }
  return OkStatus();
}

}  // namespace picohlo::reference
