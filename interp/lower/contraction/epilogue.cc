#include "interp/lower/contraction/epilogue.h"

#include <algorithm>
#include <cmath>

#include "hlo/types/element.h"

namespace picohlo {
namespace {

// Longer chains of bounds are of no use, and would make matching quadratic.
constexpr int kMaxBounds = 4;

// Follows sole users from a contraction: up to `stop` if there is one, else while they are free.
class Matcher {
 public:
  Matcher(Lowering& lowering, const Contraction& contraction, const Instruction* stop)
      : lowering_(lowering), contraction_(contraction), stop_(stop) {
    match_.last = contraction.op;
  }

  EpilogueMatch Match() {
    // Each op would round a narrow result again.
    if (contraction_.op->type() != contraction_.sum_type) return match_;
    if (contraction_.sum_type != ElementType::kS32) match_.epilogue.has_scale = TakeScale();
    while (TakeAddend()) {
    }
    const EpilogueMatch sums = match_;
    if (contraction_.sum_type == ElementType::kS32 && TakeRequantization()) return match_;
    match_ = sums;
    TakeBounds();
    return match_;
  }

 private:
  const Instruction* Next(Opcode opcode) const {
    const Instruction* user = match_.last == stop_ ? nullptr : match_.last->sole_user();
    const bool available = user != nullptr && (stop_ != nullptr || !lowering_.IsClaimed(user));
    return available && user->Is(opcode) ? user : nullptr;
  }

  const Instruction* OtherOperand(const Instruction* user) const {
    return user->operand(user->operand(0) == match_.last ? 1 : 0);
  }

  const Instruction* PerChannel(const Instruction* value) const {
    return BroadcastAlong(value, contraction_.out.LastDims(contraction_.channel_dims));
  }

  bool IsSplat(const Instruction* value, double& number) const {
    return picohlo::IsSplat(lowering_, value, number);
  }

  // A known number, or an array with a number for each channel.
  bool TakeScale() {
    const Instruction* multiply = Next(Opcode::kMultiply);
    if (multiply == nullptr) return false;
    const Instruction* other = OtherOperand(multiply);
    if (double scale = 0; IsSplat(other, scale)) {
      match_.epilogue.uniform_scale = scale;
    } else {
      // With a single row there is nothing to broadcast.
      const bool is_row = contraction_.columns() == other->shape().element_count();
      match_.channel_scales = is_row ? other : PerChannel(other);
      if (match_.channel_scales == nullptr) return false;
      match_.epilogue.has_channel_scales = true;
    }
    match_.last = multiply;
    return true;
  }

  bool TakeAddend() {
    Epilogue& epilogue = match_.epilogue;
    const Instruction* add = Next(Opcode::kAdd);
    if (add == nullptr) return false;
    const Instruction* other = OtherOperand(add);
    if (const Instruction* bias = PerChannel(other)) {
      // Sums are not reordered, so a bias must come first.
      if (epilogue.has_bias || epilogue.residual_count > 0) return false;
      epilogue.has_bias = true;
      match_.bias = bias;
    } else {
      // Any other broadcast would have to be written out.
      if (other->Is(Opcode::kBroadcast) || epilogue.residual_count == Epilogue::kMaxResiduals)
        return false;
      // In a chain of sums of dots each takes the sum so far, so that none waits for a later one.
      if (other->Is(Opcode::kDot) && other == add->operand(1) && other->sole_user() == add) {
        return false;
      }
      match_.residuals[epilogue.residual_count++] = other;
    }
    match_.last = add;
    return true;
  }

  // The next op as a clamp, narrowing `low` and `high`; null if it is none.
  const Instruction* NextBound(double& low, double& high) const {
    if (const Instruction* user = Next(Opcode::kMaximum)) {
      return IsSplat(OtherOperand(user), low) ? user : nullptr;
    }
    if (const Instruction* user = Next(Opcode::kMinimum)) {
      return IsSplat(OtherOperand(user), high) ? user : nullptr;
    }
    const Instruction* user = Next(Opcode::kClamp);
    return user != nullptr && user->operand(1) == match_.last && IsSplat(user->operand(0), low) &&
                   IsSplat(user->operand(2), high)
               ? user
               : nullptr;
  }

  void TakeBounds() {
    Epilogue& epilogue = match_.epilogue;
    const bool is_integer = match_.last->type() == ElementType::kS32;
    const double lowest = is_integer ? INT32_MIN : -HUGE_VAL;
    const double highest = is_integer ? INT32_MAX : HUGE_VAL;
    double low = lowest;
    double high = highest;
    for (int i = 0; i < kMaxBounds; ++i) {
      double next_low = low;
      double next_high = high;
      const Instruction* user = NextBound(next_low, next_high);
      // -0 is below +0 for the ops, but not for the comparisons here.
      const auto is_minus_zero = [](double bound) { return bound == 0 && std::signbit(bound); };
      if (is_minus_zero(next_low) || is_minus_zero(next_high)) return;
      low = std::max(low, next_low);
      high = std::min(high, next_high);
      // Bounds that cross depend on their order.
      if (user == nullptr || low > high) return;
      epilogue.has_low = low != lowest;
      epilogue.has_high = high != highest;
      epilogue.low = low;
      epilogue.high = high;
      match_.last = user;
    }
  }

  bool Take(Opcode opcode, ElementType type) {
    const Instruction* user = Next(opcode);
    if (user == nullptr || user->type() != type) return false;
    match_.last = user;
    return true;
  }

  // A finite scale makes no NaN, which the kernel would not turn into 0.
  bool IsKnownFinite(const Instruction* scales) const {
    const KnownArray known = lowering_.Known(scales);
    const int64_t count = scales->shape().element_count();
    if (known.data == nullptr || !IsDense(scales->dims(), known.strides)) return false;
    const auto* values = reinterpret_cast<const float*>(known.data);
    return std::all_of(values, values + count, [](float x) { return std::isfinite(x); });
  }

  // convert<s8>(clamp(round(convert<f32>(sum) * scale)))
  bool TakeRequantization() {
    Epilogue& epilogue = match_.epilogue;
    if (!Take(Opcode::kConvert, ElementType::kF32) || !TakeScale()) return false;
    if (epilogue.has_channel_scales ? !IsKnownFinite(match_.channel_scales)
                                    : !std::isfinite(epilogue.uniform_scale)) {
      return false;
    }
    if (!Take(Opcode::kRoundNearestEven, ElementType::kF32)) return false;
    TakeBounds();
    epilogue.requantize = true;
    // The kernel clamps before it rounds, which is the same for whole bounds.
    const auto is_s8 = [](double x) {
      return x >= INT8_MIN && x <= INT8_MAX && x == static_cast<int>(x);
    };
    return epilogue.has_low && is_s8(epilogue.low) && is_s8(epilogue.high) &&
           Take(Opcode::kConvert, ElementType::kS8);
  }

  Lowering& lowering_;
  const Contraction& contraction_;
  const Instruction* stop_;
  EpilogueMatch match_;
};

}  // namespace

bool IsSplat(Lowering& lowering, const Instruction* value, double& number) {
  const KnownArray known = lowering.Known(value);
  if (known.data == nullptr) return false;
  for (int i = 0; i < value->rank(); ++i) {
    if (known.strides[i] != 0 && value->dims()[i] != 1) return false;
  }
  number = LoadAsDouble(value->type(), known.data);
  return !std::isnan(number);
}

const Instruction* ClaimEpilogue(Lowering& lowering, const Contraction& contraction) {
  const Instruction* last = Matcher(lowering, contraction, nullptr).Match().last;
  for (const Instruction* at = contraction.op; at != last;) {
    at = at->sole_user();
    lowering.Claim(at);
  }
  return last;
}

EpilogueMatch ClaimedEpilogue(Lowering& lowering, const Contraction& contraction,
                              const Instruction& last) {
  return Matcher(lowering, contraction, &last).Match();
}

}  // namespace picohlo
