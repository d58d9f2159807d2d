#include "passes/weight_folding.h"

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

// Says whether what it stored is finite.
template <typename T>
bool StoreFinite(double value, std::byte* elements, int64_t position) {
  const auto rounded = static_cast<T>(value);
  std::memcpy(elements + position * sizeof(T), &rounded, sizeof(T));
  return __builtin_isfinite(rounded) != 0;
}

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

StatusOr<bool> FoldSteps(Instruction* op, const Channels& channels) {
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

  Builder b = Builder::Before(steps.back().op);
  const Shape vector = b.ArrayShape(op->type(), {count});
  std::byte* scale = scales ? AllocateElements(b.arena(), vector) : nullptr;
  std::byte* bias = shifts ? AllocateElements(b.arena(), vector) : nullptr;
  PICOHLO_RETURN_IF_ERROR(b.status());
  const auto store = op->type() == ElementType::kF32 ? StoreFinite<float> : StoreFinite<double>;
  for (int64_t channel = 0; channel < count; ++channel) {
    Affine affine = {.scale = weights.scale[channel]};
    for (const Step& step : steps) affine.Then(step, step.constant[channel]);
    if (scales && !store(affine.scale, scale, channel)) return false;
    if (shifts && !store(affine.bias, bias, channel)) return false;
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
StatusOr<bool> FoldIntoDot(Instruction* op) {
  int64_t result_dim = op->rank();
  for (int side = 1; side >= 0; --side) {
    const DimVector free = OtherDims(
        op->operand(side)->rank(), op->Get(side == 0 ? attr::kLhsBatchDims : attr::kRhsBatchDims),
        op->Get(side == 0 ? attr::kLhsContractingDims : attr::kRhsContractingDims));
    for (int i = free.size() - 1; i >= 0; --i) {
      PICOHLO_ASSIGN_OR_RETURN(const bool folded, FoldSteps(op, {side, free[i], --result_dim}));
      if (folded) return true;
    }
  }
  return false;
}

StatusOr<bool> FoldInto(Instruction* op) {
  if ((!op->Is(Opcode::kDot) && !op->Is(Opcode::kConvolution)) ||
      (op->type() != ElementType::kF32 && op->type() != ElementType::kF64) ||
      !algebra::MayRewrite(op) || algebra::IsEmptyArray(op)) {
    return false;
  }
  if (op->Is(Opcode::kDot)) return FoldIntoDot(op);
  const ConvDims labels(op->Get(attr::kDimLabels));
  return FoldSteps(op, {1, labels.kernel[1], labels.output[1]});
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
