#include "passes/weight_folding.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "hlo/base/float_environment.h"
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

// Which operand is the weights, and which dimension of the result has their channels.
struct Channels {
  int side = 0;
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

// Reads a PerChannel() constant of f32 or f64.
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

  const std::byte* data_ = nullptr;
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

// The constant that the weights are a view of, perhaps with a scale, or kept in half precision; or
// null.
const Instruction* FindWeights(Instruction* value) {
  if (value->Is(Opcode::kMultiply)) {
    value = value->operand(value->operand(0)->Is(Opcode::kBroadcast) ? 1 : 0);
  }
  // Weights that pass through an integer type are whole, which their source would not show.
  for (int i = 0; i < 2 && value->Is(Opcode::kConvert) && IsFloat(value->type()); ++i)
    value = value->operand(0);
  if (!IsConstantView(value)) return nullptr;
  while (!value->Is(Opcode::kConstant)) value = value->operand(0);
  return value;
}

// The first few decide, so that the time does not grow with the weights.
bool LookWhole(const Literal& weights) {
  constexpr int64_t kSample = 1024;
  // Adding this rounds a smaller magnitude to a whole number.
  constexpr double kRounder = 0x1p52;
  for (int64_t i = 0; i < std::min(kSample, weights.shape().element_count()); ++i) {
    const double magnitude = std::abs(weights.GetDouble(i));
    if (magnitude + kRounder - kRounder != magnitude) return false;
  }
  return true;
}

// Its product with a whole number of up to 16 bits is exact in f32.
bool HasFewDigits(double number) {
  constexpr int kSignAndExponentBits = 12;
  constexpr int kFractionBits = 7;
  return std::bit_cast<uint64_t>(number) << (kSignAndExponentBits + kFractionBits) == 0;
}

// Composes the steps for one channel. False if the folded form could be much less accurate than
// the steps, or could leave the range of normal numbers where they do not.
bool Compose(const Steps& steps, int64_t channel, bool has_whole_weights, Affine& affine) {
  // The magnitudes of the centerings so far, as they are scaled by the later steps.
  double centering = 0;
  bool is_zero = false;
  const bool is_f32 = steps[0].op->type() == ElementType::kF32;
  const double least = is_f32 ? FLT_MIN : DBL_MIN;
  const double most = is_f32 ? FLT_MAX : DBL_MAX;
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
    if (!(centering <= kMaxCentering && gain <= most && (is_zero || gain >= least))) return false;
  }
  // Whole weights, such as a difference filter's, often give exact sums.
  return centering <= kMaxScaledCentering && std::abs(affine.bias) <= most &&
         (!has_whole_weights || HasFewDigits(affine.scale));
}

// A multiply, an add, or the one and then the other.
bool AreFolded(const Steps& steps) {
  int count = !steps.empty() && steps[0].op->Is(Opcode::kMultiply) ? 1 : 0;
  count += count < steps.size() && steps[count].op->Is(Opcode::kAdd) ? 1 : 0;
  return count == steps.size();
}

StatusOr<bool> FoldSteps(Instruction* op, const Channels& channels) {
  const Instruction* weights = FindWeights(op->operand(channels.side));
  const int64_t count = op->dims()[channels.result_dim];
  if (weights == nullptr || (weights->type() != op->type() && !IsHalf(weights->type())) ||
      count > kMaxChannels) {
    return false;
  }
  const Steps steps = FindSteps(op, channels.result_dim);
  if (AreFolded(steps)) return false;
  const bool has_whole_weights = LookWhole(weights->literal());
  for (int64_t channel = 0; channel < count; ++channel) {
    if (Affine affine; !Compose(steps, channel, has_whole_weights, affine)) return false;
  }

  Builder b = Builder::Before(steps.back().op);
  Instruction* result = op;
  for (const Opcode opcode : {Opcode::kMultiply, Opcode::kAdd}) {
    const bool is_scale = opcode == Opcode::kMultiply;
    if (std::none_of(steps.begin(), steps.end(), is_scale ? Scales : Shifts)) continue;
    const Shape vector = b.ArrayShape(op->type(), {count});
    std::byte* elements = AllocateElements(b.arena(), vector);
    PICOHLO_RETURN_IF_ERROR(b.status());
    for (int64_t channel = 0; channel < count; ++channel) {
      Affine affine;
      Compose(steps, channel, has_whole_weights, affine);
      StoreDouble(op->type(), is_scale ? affine.scale : affine.bias,
                  elements + channel * ByteWidth(op->type()));
    }
    result = b.Op(opcode, {result, b.Broadcast(b.Constant({vector, elements}), op->dims(),
                                               {channels.result_dim})});
  }
  PICOHLO_RETURN_IF_ERROR(b.Replace(steps.back().op, result));
  return true;
}

// Any free dimension of either operand may be the channels. The last of the right one usually is.
StatusOr<bool> FoldIntoDot(Instruction* op) {
  const int batch_rank = op->Get(attr::kLhsBatchDims).size();
  const int first_of_rhs = op->operand(0)->rank() - op->Get(attr::kLhsContractingDims).size();
  for (int dim = op->rank() - 1; dim >= batch_rank; --dim) {
    PICOHLO_ASSIGN_OR_RETURN(const bool folded, FoldSteps(op, {dim >= first_of_rhs ? 1 : 0, dim}));
    if (folded) return true;
  }
  return false;
}

StatusOr<bool> FoldInto(Instruction* op) {
  if ((!op->Is(Opcode::kDot) && !op->Is(Opcode::kConvolution)) ||
      (op->type() != ElementType::kF32 && op->type() != ElementType::kF64) ||
      !algebra::MayRewrite(op) || algebra::IsEmptyArray(op) ||
      op->Get(attr::kPrecision) == Precision::kHighest) {
    return false;
  }
  if (op->Is(Opcode::kDot)) return FoldIntoDot(op);
  return FoldSteps(op, {1, ConvDims(op->Get(attr::kDimLabels)).output[1]});
}

Instruction* FoldTransposes(Builder& b, Instruction* op) {
  return algebra::MayRewrite(op) ? algebra::FoldTransposes(b, op) : nullptr;
}

}  // namespace

StatusOr<bool> FoldWeights(Module& module) {
  if (!module.MayHave({Opcode::kDot, Opcode::kConvolution})) return false;
  const ScopedFloatEnvironment float_environment;
  PICOHLO_ASSIGN_OR_RETURN(bool changed, ApplyRewrite(module, FoldTransposes));
  for (Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      PICOHLO_ASSIGN_OR_RETURN(const bool folded, FoldInto(op));
      changed |= folded;
    }
    if (changed) RemoveDeadInstructions(*computation);
  }
  return changed;
}

}  // namespace picohlo
