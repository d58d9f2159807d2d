// Ops that stand for simpler dynamic ones. The Dynamic* custom calls carry the window that is right
// for the bound; where their padding depends on the size, the input is shifted at run time instead.
#include <algorithm>

#include "hlo/analysis/reducers.h"
#include "hlo/dynamic/size_calls.h"
#include "passes/batch_norm_expansion.h"
#include "passes/dynamic/inference/walker.h"

namespace picohlo::dynamic {
namespace {

constexpr std::string_view kSetBound = "SetBound";
constexpr std::string_view kForward = "DynamicConvolutionForward";
constexpr std::string_view kInputGrad = "DynamicConvolutionInputGrad";
constexpr std::string_view kKernelGrad = "DynamicConvolutionKernelGrad";
constexpr std::string_view kReduceWindowSame = "DynamicReduceWindowSamePadding";
constexpr std::string_view kSelectAndScatterSame = "DynamicSelectAndScatterSamePadding";
constexpr std::string_view kSizeCalls[] = {
    kSetBound,         kForward,     kInputGrad,      kKernelGrad, kSelectAndScatterSame,
    kReduceWindowSame, kPadToStatic, kSliceToDynamic,
};

int64_t Reach(int64_t size, int64_t dilation) { return (size - 1) * dilation + 1; }

class Expander {
 public:
  Expander(Walker& walker, SizeBuilder& b, Instruction* op)
      : walker_(walker), b_(b), op_(op), window_(op->Get(attr::kWindow)) {}

  Instruction* CustomCall() {
    const std::string_view target = op_->Get(attr::kCustomCallTarget);
    if (op_->operand_count() == 0 || !op_->operand(0)->shape().is_array()) return Malformed();
    if (target == kSetBound) return Checked(op_->operand(0));
    if (target == kPadToStatic) return Checked(PadToStatic());
    if (target == kSliceToDynamic) return Checked(SliceToDynamic());
    if (target == kReduceWindowSame) return ReduceWindowSame();
    if (target == kInputGrad) return InputGrad();
    if (target != kSelectAndScatterSame) return Convolution(target == kKernelGrad);
    CheckAs(Opcode::kSelectAndScatter, op_->operands(), {attr::kWindow(window_)});
    return b_.ok() ? SelectAndScatter(true) : op_;
  }

  // Masks are enough unless a window that counts may hold padding, which a select could choose, or
  // nothing is known that scatters harmlessly.
  bool NeedsIndices() const {
    for (int d = 0; d < window_.size(); ++d) {
      if (In(0)[d] != nullptr && window_[d].pad_high > 0) return true;
    }
    return !ReducesBy(*op_->callee(1), Opcode::kAdd);
  }

  // Finds the position that each window selects, and scatters to those. Padding is at -1.
  Instruction* SelectAndScatter(bool same_padding) {
    Instruction* x = op_->operand(0);
    const int64_t count = x->shape().element_count();
    b_.CheckFits(count);
    Instruction* positions = b_.Reshape(b_.Positions({count}, 0), x->dims());
    const InlineVector<Instruction*, 4> operands = {x, positions, op_->operand(2), b_.Int(-1)};
    Computation* chooser = Chooser();
    Instruction* chosen =
        same_padding ? ReduceSame(operands, chooser, Bounds(1))
                     : b_.Op(Opcode::kReduceWindow, operands, {attr::kWindow(window_)}, {chooser});
    Instruction* flat =
        b_.Op(Opcode::kScatter,
              {b_.Broadcast(op_->operand(2), {count}), b_.Element(chosen, 1), op_->operand(1)},
              {attr::kInsertedWindowDims({0}), attr::kScatterDimsToOperandDims({0}),
               attr::kIndexVectorDim(x->rank())},
              {op_->callee(1)});
    return WithSizes(b_.Reshape(flat, x->dims()), In(0));
  }

 private:
  const Sizes& In(int operand) const { return walker_.sizes.Of(op_->operand(operand)); }
  Dims Bounds(int operand) const { return op_->operand(operand)->dims(); }
  bool IsSame() const { return op_->Get(attr::kPaddingType) == PaddingType::kSame; }

  Instruction* Malformed() {
    b_.Update(InvalidArgument(b_, "its operands and result are not those of ",
                              op_->Get(attr::kCustomCallTarget)));
    return op_;
  }

  Instruction* Checked(Instruction* value) {
    return SameBounds(value->shape(), op_->shape()) ? value : Malformed();
  }

  // Nothing has verified a custom call, so the op that it stands for is built, and dropped.
  void CheckAs(Opcode opcode, List<Instruction*> operands, List<Attribute> attributes) {
    Instruction* model = b_.Op(op_->shape(), opcode, operands, attributes, op_->callees());
    Checked(model);
    if (b_.ok()) b_.computation()->Remove(model);
  }

  InlineVector<Attribute, 5> ConvolutionAttributes() const {
    return {attr::kDimLabels(op_->Get(attr::kDimLabels)), attr::kWindow(window_),
            attr::kFeatureGroupCount(op_->Get(attr::kFeatureGroupCount)),
            attr::kBatchGroupCount(op_->Get(attr::kBatchGroupCount)),
            attr::kPrecision(op_->Get(attr::kPrecision))};
  }

  Instruction* WithSizes(Instruction* x, const Sizes& sizes) {
    for (int d = 0; d < kMaxRank; ++d) {
      if (sizes[d] != nullptr) x = b_.WithSize(x, d, sizes[d]);
    }
    return x;
  }

  // `x` with the dimensions of `sizes` static, and `fill`, if any, in what was their padding.
  Instruction* AtBounds(Instruction* x, const Sizes& sizes, Instruction* fill) {
    if (fill != nullptr) x = b_.Mask(x, sizes, fill);
    for (int d = 0; d < x->rank(); ++d) {
      if (sizes[d] == nullptr) continue;
      Instruction* bound = b_.Int(x->dims()[d]);
      walker_.static_marks.Set(bound, true);
      x = b_.WithSize(x, d, bound);
    }
    return x;
  }

  Instruction* PadToStatic() {
    if (op_->operand_count() != 1) return Malformed();
    PerDim<Instruction*> results = {AtBounds(op_->operand(0), In(0), nullptr)};
    for (int d = 0; d < Bounds(0).size(); ++d)
      results.push_back(b_.OrBound(In(0)[d], Bounds(0)[d]));
    return b_.Tuple(results);
  }

  Instruction* SliceToDynamic() {
    if (op_->operand_count() != 1 + Bounds(0).size()) return Malformed();
    Sizes sizes;
    for (int d = 0; d < Bounds(0).size(); ++d) {
      Instruction* size = op_->operand(1 + d);
      if (op_->shape().is_dynamic_dim(d) || In(0)[d] || KnownSize(size) != Bounds(0)[d]) {
        sizes[d] = size;
      }
    }
    return WithSizes(op_->operand(0), sizes);
  }

  Instruction* SameCount(Instruction* size, int64_t stride) {
    return b_.Over(b_.Plus(size, stride - 1), stride);
  }

  // The smaller half of the padding that gives SameCount() windows. It is below `reach`.
  Instruction* SameLow(Instruction* size, int64_t reach, int64_t stride) {
    if (stride == 1) return b_.Int((reach - 1) / 2);
    Instruction* covered = b_.Plus(b_.Times(SameCount(size, stride), stride), reach - stride);
    return b_.Over(b_.AtLeast(b_.Calc(Opcode::kSubtract, covered, size), 0), 2);
  }

  // Dilates and pads dimension `d` of `x` as `w` would with `low`, for `count` windows.
  Instruction* ApplyPadding(Instruction* x, int64_t d, const WindowDim& w, Instruction* fill,
                            Instruction* low, int64_t most_low, int64_t count) {
    const int64_t length =
        std::max<int64_t>((count - 1) * w.stride + Reach(w.size, w.window_dilation), 0);
    b_.CheckFits(length + most_low + w.stride);
    const int64_t dilated = std::max<int64_t>(Reach(x->dims()[d], w.base_dilation), 0);
    // One spare element, so that the slice is never the whole dimension.
    const PadDim padding = {most_low, std::max<int64_t>(length - dilated, 0) + 1,
                            w.base_dilation - 1};
    Instruction* start = b_.Calc(Opcode::kSubtract, b_.Int(most_low), low);
    return b_.Shift(x, d, padding, fill, start, length);
  }

  static void ClearPadding(WindowDim& w) {
    w.pad_low = w.pad_high = 0;
    w.base_dilation = 1;
  }

  Instruction* ReduceWindowSame() {
    CheckAs(Opcode::kReduceWindow, op_->operands(), {attr::kWindow(window_)});
    if (!b_.ok()) return op_;
    const Shape first = op_->shape().is_tuple() ? op_->shape().element(0) : op_->shape();
    return ReduceSame(op_->operands(), op_->callee(), first.dims());
  }

  // The operands are inputs, and as many initial values.
  Instruction* ReduceSame(List<Instruction*> operands, Computation* reducer, Dims counts) {
    TempArena temp(b_.arena());
    Vector<Instruction*> values(temp);
    if (!values.append(operands) || !b_.ok()) return op_;
    const int inputs = operands.size() / 2;
    Sizes results;
    for (int d = 0; d < window_.size(); ++d) {
      WindowDim& w = window_[d];
      Sizes own;
      for (int i = 0; i < inputs && !own[d]; ++i) own[d] = walker_.sizes.Of(operands[i])[d];
      // With a stride of 1, the padding is the same at every size.
      if (own[d] == nullptr || w.stride == 1) continue;
      const int64_t reach = Reach(w.size, w.window_dilation);
      Instruction* low = SameLow(own[d], reach, w.stride);
      for (int i = 0; i < inputs; ++i) {
        Instruction* fill = operands[inputs + i];
        values[i] =
            ApplyPadding(AtBounds(values[i], own, fill), d, w, fill, low, reach - 1, counts[d]);
      }
      results[d] = SameCount(own[d], w.stride);
      ClearPadding(w);
    }
    Instruction* reduced =
        b_.Op(Opcode::kReduceWindow, values, {attr::kWindow(window_)}, {reducer});
    if (inputs == 1) return WithSizes(reduced, results);
    for (int i = 0; i < inputs; ++i) values[i] = WithSizes(b_.Element(reduced, i), results);
    return b_.Tuple(values.list().first(inputs));
  }

  // In the kernel's gradient, the forward stride and dilation have changed places, and the result
  // has the forward window's size.
  Instruction* Convolution(bool is_kernel_grad) {
    CheckAs(Opcode::kConvolution, op_->operands(), ConvolutionAttributes());
    if (!b_.ok()) return op_;
    const ConvDims labels(op_->Get(attr::kDimLabels));
    Instruction* x = op_->operand(0);
    Instruction* kernel = op_->operand(1);
    if (is_kernel_grad) {
      kernel = AtBounds(kernel, In(1).Only(labels.kernel.from(2)), b_.Scalar(kernel->type(), 0));
    }
    Instruction* zero = b_.Scalar(x->type(), 0);
    Sizes results;
    for (int i = 0; i < window_.size(); ++i) {
      WindowDim& w = window_[i];
      const int64_t d = labels.input[2 + i];
      const int64_t count = op_->dims()[labels.output[2 + i]];
      const int64_t stride = is_kernel_grad ? w.window_dilation : w.stride;
      const bool shifts = IsSame() && stride > 1;
      Instruction* size = In(0)[d];
      if (size == nullptr) continue;
      if (shifts || is_kernel_grad) x = AtBounds(x, In(0).Only({d}), zero);
      if (!shifts) continue;
      const int64_t reach = std::max<int64_t>(
          is_kernel_grad ? Reach(count, w.stride) : Reach(w.size, w.window_dilation), 1);
      x = ApplyPadding(x, d, w, zero, SameLow(size, reach, stride), reach - 1, count);
      if (!is_kernel_grad) results[labels.output[2 + i]] = SameCount(size, stride);
      ClearPadding(w);
    }
    return WithSizes(Convolve(x, kernel), results);
  }

  // The operands are the result's sizes, the output's gradient and the reversed kernel.
  Instruction* InputGrad() {
    if (op_->operand(0)->type() != ElementType::kS32 || Bounds(0) != Dims({op_->rank()})) {
      return Malformed();
    }
    CheckAs(Opcode::kConvolution, op_->operands().from(1), ConvolutionAttributes());
    if (!b_.ok()) return op_;
    const ConvDims labels(op_->Get(attr::kDimLabels));
    Instruction* x = op_->operand(1);
    Instruction* zero = b_.Scalar(x->type(), 0);
    Sizes results;
    for (int i = 0; i < window_.size(); ++i) {
      WindowDim& w = window_[i];
      const int64_t d = labels.input[2 + i];
      const int64_t out = labels.output[2 + i];
      if (In(1)[d] == nullptr && !op_->shape().is_dynamic_dim(out)) continue;
      results[out] = b_.Reshape(b_.SliceInDim(op_->operand(0), 0, out, out + 1), {});
      x = AtBounds(x, In(1).Only({d}), zero);
      if (!IsSame() || w.base_dilation == 1) continue;
      const int64_t reach = Reach(w.size, w.window_dilation);
      Instruction* same = SameLow(results[out], reach, w.base_dilation);
      Instruction* low = b_.Calc(Opcode::kSubtract, b_.Int(reach - 1), same);
      x = ApplyPadding(x, d, w, zero, low, reach - 1, op_->dims()[out]);
      ClearPadding(w);
    }
    return WithSizes(Convolve(x, op_->operand(2)), results);
  }

  Instruction* Convolve(Instruction* x, Instruction* kernel) {
    return Checked(b_.Op(op_->shape(), Opcode::kConvolution, {x, kernel}, ConvolutionAttributes()));
  }

  // (value, position, value, position) -> the pair that is kept.
  Computation* Chooser() {
    return b_.Callee("choose", [&](Builder& b) {
      const Shape scalar = Shape::Scalar(op_->operand(0)->type());
      Instruction* kept = b.Parameter(0, scalar);
      Instruction* kept_at = b.Parameter(1, kSizeShape);
      Instruction* next = b.Parameter(2, scalar);
      Instruction* next_at = b.Parameter(3, kSizeShape);
      Instruction* zero = b.Scalar(ElementType::kS32, 0);
      Instruction* wins = b.Op(Opcode::kCall, {kept, next}, {}, {op_->callee(0)});
      wins = b.And(wins, b.Compare(kept_at, Comparison::kGe, zero));
      wins = b.Or(wins, b.Compare(next_at, Comparison::kLt, zero));
      return b.Tuple({b.Select(wins, kept, next), b.Select(wins, kept_at, next_at)});
    });
  }

  Walker& walker_;
  SizeBuilder& b_;
  Instruction* op_;
  PerDim<WindowDim> window_;
};

}  // namespace

bool IsSizeCall(const Instruction* op) {
  return op->Is(Opcode::kCustomCall) &&
         List<std::string_view>(kSizeCalls).Contains(op->Get(attr::kCustomCallTarget));
}

Instruction* Expand(Walker& walker, SizeBuilder& b, Instruction* op) {
  if (IsSizeCall(op)) return Expander(walker, b, op).CustomCall();
  if (op->operand_count() == 0) return nullptr;
  const Instruction* x = op->operand(0);
  const Sizes& sizes = walker.sizes.Of(x);
  switch (op->opcode()) {
    case Opcode::kGetDimensionSize:
      return b.OrBound(sizes[op->dimensions()[0]], x->dims()[op->dimensions()[0]]);
    case Opcode::kBatchNormGrad:
    case Opcode::kBatchNormInference:
    case Opcode::kBatchNormTraining: {
      const DimVector batch = OtherDims(x->rank(), {op->Get(attr::kFeatureIndex)});
      return BuildBatchNorm(b, op, b.Count(x->dims(), sizes, batch));
    }
    case Opcode::kSelectAndScatter: {
      Expander expander(walker, b, op);
      return expander.NeedsIndices() ? expander.SelectAndScatter(false) : nullptr;
    }
    default:
      return nullptr;
  }
}

}  // namespace picohlo::dynamic
