#include "passes/weight_folding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "hlo/base/float_environment.h"
#include "hlo/base/hash_table.h"
#include "hlo/match/match.h"
#include "passes/algebra/rewrites.h"
#include "passes/support/constants.h"
#include "passes/support/dead_code.h"
#include "passes/support/rewriter.h"

namespace picohlo {
namespace {

// These bound the work for each dot or convolution.
constexpr int kMaxSteps = 8;
constexpr int64_t kMaxChannels = 1 << 18;

// A shift that another step follows is a centering. Folded, it cancels against sums that the scale
// has rounded, so it must be small: where it is applied, and in the result.
constexpr double kMaxCentering = 1024;
constexpr double kMaxScaledCentering = 32;
// A larger gain would bring ordinary sums near to overflow. A batch norm's is at most its own scale
// over the root of its epsilon.
constexpr double kMaxGain = 1 << 16;

// Which operand is the weights, and which dimension of it and of the result are the channels.
struct Channels {
  int side = 0;
  int64_t weight_dim = 0;
  int64_t result_dim = 0;
};

// The constant that holds one element of `value` for each position along `dim`, or one for all.
const Instruction* PerChannel(Instruction* value, int64_t dim) {
  if (const Instruction* splat = SplatSource(value)) return splat;
  const bool is_broadcast = value->Is(Opcode::kBroadcast);
  const Instruction* source = is_broadcast ? value->operand(0) : value;
  if (!source->Is(Opcode::kConstant) || source->shape().element_count() != value->dims()[dim]) {
    return nullptr;
  }
  const int64_t source_dim = is_broadcast ? value->dimensions().IndexOf(dim) : dim;
  return source_dim >= 0 && source->dims()[source_dim] == value->dims()[dim] ? source : nullptr;
}

// Reads a PerChannel() constant of f32 or f64. By default, all ones.
class ChannelValues {
 public:
  ChannelValues() = default;
  explicit ChannelValues(const Instruction* constant)
      : data_(constant->literal().data()),
        is_f32_(constant->type() == ElementType::kF32),
        is_splat_(constant->shape().element_count() == 1) {}

  double operator[](int64_t channel) const {
    const int64_t i = is_splat_ ? 0 : channel;
    return is_f32_ ? Load<float>(i) : Load<double>(i);
  }

 private:
  template <typename T>
  double Load(int64_t i) const {
    T value = 0;
    std::memcpy(&value, data_ + i * sizeof(T), sizeof(T));
    return value;
  }

  static constexpr double kOne = 1;

  const std::byte* data_ = reinterpret_cast<const std::byte*>(&kOne);
  bool is_f32_ = false;
  bool is_splat_ = true;
};

// One op that takes the value so far and a per-channel constant.
struct Step {
  Instruction* op = nullptr;
  ChannelValues constant;
  bool constant_is_first = false;
};

using Steps = InlineVector<Step, kMaxSteps>;

Steps FindSteps(Instruction* value, int64_t dim) {
  Steps steps;
  for (Instruction* op = value->sole_user(); op != nullptr && !steps.full(); op = op->sole_user()) {
    const bool constant_is_first = op->operand(0) != value;
    const bool is_affine = op->Is(Opcode::kAdd) || op->Is(Opcode::kSubtract) ||
                           op->Is(Opcode::kMultiply) ||
                           (op->Is(Opcode::kDivide) && !constant_is_first);
    if (!is_affine || !algebra::MayRewrite(op)) break;
    const Instruction* constant = PerChannel(op->operand(constant_is_first ? 0 : 1), dim);
    if (constant == nullptr) break;
    steps.push_back({op, ChannelValues(constant), constant_is_first});
    value = op;
  }
  return steps;
}

bool Scales(const Step& step) {
  return step.op->Is(Opcode::kSubtract) ? step.constant_is_first : !step.op->Is(Opcode::kAdd);
}

bool Shifts(const Step& step) {
  return step.op->Is(Opcode::kAdd) || step.op->Is(Opcode::kSubtract);
}

// x => x * scale + bias
struct Affine {
  void Then(const Step& step, double number) {
    if (step.op->Is(Opcode::kMultiply)) {
      *this = {scale * number, bias * number};
    } else if (step.op->Is(Opcode::kDivide)) {
      *this = {scale / number, bias / number};
    } else if (step.op->Is(Opcode::kAdd)) {
      bias += number;
    } else if (step.constant_is_first) {
      *this = {-scale, number - bias};
    } else {
      bias -= number;
    }
  }

  double scale = 1;
  double bias = 0;
};

// Weights as they stand: a view of a constant, and the per-channel scale on it, if any.
struct Weights {
  Instruction* view = nullptr;
  ChannelValues scale;
};

Weights FindWeights(Instruction* value, int64_t dim) {
  if (IsConstantView(value)) return {value};
  for (int i = 0; i < 2 && value->Is(Opcode::kMultiply); ++i) {
    const Instruction* scale = PerChannel(value->operand(1 - i), dim);
    if (scale != nullptr && IsConstantView(value->operand(i))) {
      return {value->operand(i), ChannelValues(scale)};
    }
  }
  return {};
}

// What decides whether the weights can take a scale.
struct WeightRange {
  const Instruction* constant = nullptr;
  // The magnitudes of the weights that are not zero. A NaN counts as the largest.
  double smallest = 1;
  double largest = 0;
  bool are_whole = true;
  // The range of the normal numbers of their type.
  double least_normal = 0;
  double greatest_normal = 0;

  bool IsNormal(double magnitude) const {
    return magnitude >= least_normal && magnitude <= greatest_normal;
  }
};

// Magnitudes are compared as integers, in a fixed number of lanes, so that compilers vectorise it.
template <typename T, typename Bits>
WeightRange Measure(const Literal& weights) {
  constexpr int kLanes = 16;
  constexpr Bits kMagnitude = std::numeric_limits<Bits>::max();
  const int64_t count = weights.shape().element_count();
  WeightRange range = {.least_normal = std::numeric_limits<T>::min(),
                       .greatest_normal = std::numeric_limits<T>::max()};
  Bits below_smallest[kLanes];
  Bits largest[kLanes] = {};
  std::fill_n(below_smallest, kLanes, std::bit_cast<Bits>(T{1}) - 1);
  for (int64_t at = 0; at < count; at += kLanes) {
    Bits bits[kLanes] = {};
    const std::byte* from = weights.data() + at * sizeof(T);
    if (count - at >= kLanes) {
      std::memcpy(bits, from, sizeof(bits));
    } else {
      std::memcpy(bits, from, (count - at) * sizeof(T));
    }
    for (int i = 0; i < kLanes; ++i) {
      const Bits magnitude = bits[i] & kMagnitude;
      largest[i] = std::max(largest[i], magnitude);
      below_smallest[i] = std::min<Bits>(below_smallest[i], (magnitude - 1) & kMagnitude);
    }
    for (int i = 0; i < kLanes && range.are_whole; ++i) {
      constexpr T kAllWhole = Bits{1} << (std::numeric_limits<T>::digits - 1);
      const T magnitude = std::bit_cast<T>(bits[i] & kMagnitude);
      range.are_whole = magnitude >= kAllWhole || magnitude + kAllWhole - kAllWhole == magnitude;
    }
  }
  range.smallest = std::bit_cast<T>(*std::min_element(below_smallest, below_smallest + kLanes) + 1);
  range.largest = std::bit_cast<T>(*std::max_element(largest, largest + kLanes));
  return range;
}

// Layers may share a constant, or be slices of one, so each is measured once.
using Ranges = HashTable<WeightRange>;

WeightRange RangeOf(const Instruction* view, Ranges& ranges) {
  while (!view->Is(Opcode::kConstant)) view = view->operand(0);
  const uint64_t hash = HashCombine(0, view->id());
  const auto is_same = [view](const WeightRange& range) { return range.constant == view; };
  if (const WeightRange* known = ranges.Find(hash, is_same)) return *known;
  WeightRange range = view->type() == ElementType::kF32 ? Measure<float, int32_t>(view->literal())
                                                        : Measure<double, int64_t>(view->literal());
  range.constant = view;
  ranges.Insert(hash, range);
  return range;
}

// Its product with a whole number of up to 16 bits is exact in f32.
bool HasFewDigits(double number) {
  constexpr int kSignAndExponentBits = 12;
  constexpr int kFractionBits = 7;
  return std::bit_cast<uint64_t>(number) << (kSignAndExponentBits + kFractionBits) == 0;
}

// Composes the steps for one channel. False if the folded form could be much less accurate than
// the steps, or could leave the range of normal numbers where they do not.
bool Compose(const Steps& steps, int64_t channel, double own_scale, const WeightRange& range,
             Affine& affine) {
  // The magnitudes of the centerings so far, as they are scaled by the later steps.
  double centering = 0;
  bool is_zero = false;
  for (const Step& step : steps) {
    const double number = step.constant[channel];
    affine.Then(step, number);
    is_zero |= number == 0 && step.op->Is(Opcode::kMultiply);
    if (!Shifts(step)) {
      centering = std::abs(step.op->Is(Opcode::kDivide) ? centering / number : centering * number);
    } else if (&step != &steps.back()) {
      centering += std::abs(number);
    }
    const double gain = std::abs(affine.scale);
    if (!(centering <= kMaxCentering && gain <= kMaxGain && (is_zero || range.IsNormal(gain)))) {
      return false;
    }
  }
  if (centering > kMaxScaledCentering || !(std::abs(affine.bias) <= range.greatest_normal)) {
    return false;
  }
  const double gain = std::abs(affine.scale);
  affine.scale *= own_scale;
  if (gain == 1) return true;
  // Whole weights, such as a difference filter's, often give exact sums.
  if (range.are_whole && HasFewDigits(own_scale) && !HasFewDigits(affine.scale)) return false;
  const double scale = std::abs(affine.scale);
  return is_zero || (range.IsNormal(scale) && range.largest * scale <= range.greatest_normal / 2 &&
                     range.smallest * scale >= range.least_normal);
}

StatusOr<bool> FoldSteps(Instruction* op, const Channels& channels, Ranges& ranges) {
  const Weights weights = FindWeights(op->operand(channels.side), channels.weight_dim);
  const int64_t count = op->dims()[channels.result_dim];
  if (weights.view == nullptr || weights.view->type() != op->type() || count > kMaxChannels) {
    return false;
  }
  const Steps steps = FindSteps(op, channels.result_dim);
  if (steps.empty() || (steps.size() == 1 && steps[0].op->Is(Opcode::kAdd))) return false;
  bool scales = false;
  bool shifts = false;
  for (const Step& step : steps) {
    scales = scales || Scales(step);
    shifts = shifts || Shifts(step);
  }

  const WeightRange range = RangeOf(weights.view, ranges);
  for (int64_t channel = 0; channel < count; ++channel) {
    if (Affine affine; !Compose(steps, channel, weights.scale[channel], range, affine))
      return false;
  }

  Builder b = Builder::Before(steps.back().op);
  const Shape vector = b.ArrayShape(op->type(), {count});
  std::byte* scale = scales ? AllocateElements(b.arena(), vector) : nullptr;
  std::byte* bias = shifts ? AllocateElements(b.arena(), vector) : nullptr;
  PICOHLO_RETURN_IF_ERROR(b.status());
  for (int64_t channel = 0; channel < count; ++channel) {
    Affine affine;
    Compose(steps, channel, weights.scale[channel], range, affine);
    const int64_t offset = channel * ByteWidth(op->type());
    if (scales) StoreDouble(op->type(), affine.scale, scale + offset);
    if (shifts) StoreDouble(op->type(), affine.bias, bias + offset);
  }

  Instruction* result = op;
  if (scales) {
    Builder early = Builder::Before(op);
    Instruction* factor = early.Broadcast(early.Constant({vector, scale}), weights.view->dims(),
                                          {channels.weight_dim});
    Instruction* scaled = early.Mul(weights.view, factor);
    PICOHLO_RETURN_IF_ERROR(early.status());
    op->SetOperand(channels.side, scaled);
  }
  if (shifts) {
    result = b.Add(op, b.Broadcast(b.Constant({vector, bias}), op->dims(), {channels.result_dim}));
  }
  PICOHLO_RETURN_IF_ERROR(b.Replace(steps.back().op, result));
  return true;
}

// Any free dimension of either operand may be the channels. The last of the right one usually is.
StatusOr<bool> FoldIntoDot(Instruction* op, Ranges& ranges) {
  int64_t result_dim = op->rank();
  for (int side = 1; side >= 0; --side) {
    const DimVector free = OtherDims(
        op->operand(side)->rank(), op->Get(side == 0 ? attr::kLhsBatchDims : attr::kRhsBatchDims),
        op->Get(side == 0 ? attr::kLhsContractingDims : attr::kRhsContractingDims));
    for (int i = free.size() - 1; i >= 0; --i) {
      PICOHLO_ASSIGN_OR_RETURN(const bool folded,
                               FoldSteps(op, {side, free[i], --result_dim}, ranges));
      if (folded) return true;
    }
  }
  return false;
}

StatusOr<bool> FoldInto(Instruction* op, Ranges& ranges) {
  if ((!op->Is(Opcode::kDot) && !op->Is(Opcode::kConvolution)) ||
      (op->type() != ElementType::kF32 && op->type() != ElementType::kF64) ||
      !algebra::MayRewrite(op) || algebra::IsEmptyArray(op) ||
      op->Get(attr::kPrecision) == Precision::kHighest) {
    return false;
  }
  if (op->Is(Opcode::kDot)) return FoldIntoDot(op, ranges);
  const ConvDims labels(op->Get(attr::kDimLabels));
  return FoldSteps(op, {1, labels.kernel[1], labels.output[1]}, ranges);
}

Instruction* FoldTransposes(Builder& b, Instruction* op) {
  return algebra::MayRewrite(op) ? algebra::FoldTransposes(b, op) : nullptr;
}

}  // namespace

StatusOr<bool> FoldWeights(Module& module) {
  if (!module.MayHave({Opcode::kDot, Opcode::kConvolution})) return false;
  const ScopedFloatEnvironment float_environment;
  PICOHLO_ASSIGN_OR_RETURN(bool changed, ApplyRewrite(module, FoldTransposes));
  TempArena temp(module.arena());
  Ranges ranges(temp);
  for (Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      PICOHLO_ASSIGN_OR_RETURN(const bool folded, FoldInto(op, ranges));
      changed |= folded;
    }
    if (changed) RemoveDeadInstructions(*computation);
  }
  PICOHLO_RETURN_IF_ERROR(temp.status());
  return changed;
}

}  // namespace picohlo
