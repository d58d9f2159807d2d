#include "passes/raising/gelu.h"

#include <cmath>

#include "hlo/match/match.h"
#include "passes/raising/private_ops.h"
#include "passes/support/rewriter.h"

namespace picohlo {
namespace {

using enum Opcode;

// Smaller arrays do better in the fused loop of their neighbours.
constexpr int64_t kMinElements = 256;

// Takes a product apart, in any order, into one constant and the other factors.
class Factors {
 public:
  explicit Factors(const Instruction* product)
      : rounding_(product->type() == ElementType::kBf16  ? 0x1p-8F
                  : product->type() == ElementType::kF16 ? 0x1p-11F
                                                         : 2e-7F) {
    Expand(product, kMaxDepth);
  }

  // Whether it has this constant, to within rounding, and so many other factors.
  bool Are(float constant, int count) const {
    return std::abs(constant_ - constant) <= rounding_ * std::abs(constant) &&
           others_.size() == count;
  }
  Instruction* operator[](int i) const { return others_[i]; }

 private:
  static constexpr int kMaxDepth = 3;

  void Expand(const Instruction* product, int depth) {
    if (!product->Is(kMultiply) && !product->Is(kNegate)) return;
    if (product->Is(kNegate)) constant_ = -constant_;
    for (Instruction* factor : product->operands()) {
      if (const Instruction* splat = SplatSource(factor)) {
        constant_ *= static_cast<float>(splat->literal().GetDouble());
      } else if (depth > 0 && factor->sole_user() != nullptr &&
                 (factor->Is(kMultiply) || factor->Is(kNegate))) {
        Expand(factor, depth - 1);
      } else if (!others_.full()) {
        others_.push_back(factor);
      }
    }
  }

  const float rounding_;
  float constant_ = 1;
  // No pattern has more than three, so a fourth is enough to show that there are too many.
  InlineVector<Instruction*, 4> others_;
};

// Whether `gate` is 1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3)).
bool IsTanhGate(Instruction* gate, Instruction* x) {
  Instruction* argument = nullptr;
  if (!Match(gate, m::Op(kAdd, m::Op(kTanh, m::Any(&argument)), m::Splat(1)))) return false;
  const Factors outer(argument);
  Instruction* cubic = nullptr;
  if (!outer.Are(0.7978846F, 1) || !Match(outer[0], m::Op(kAdd, m::Same(&x), m::Any(&cubic)))) {
    return false;
  }
  const Factors cube(cubic);
  return cube.Are(0.044715F, 3) && cube[0] == x && cube[1] == x && cube[2] == x;
}

// Whether `value` is this polynomial by Horner's rule. The lowest degree comes first.
bool IsPolynomial(Instruction* value, Instruction* x, List<float> coefficients) {
  for (const float coefficient : coefficients.first(coefficients.size() - 1)) {
    if (!Match(value,
               m::Op(kAdd, m::Op(kMultiply, m::Any(&value), m::Same(&x)), m::Splat(coefficient)))) {
      return false;
    }
  }
  return IsSplatOf(value, coefficients.back());
}

// Whether `value` is `x < limit ? below : otherwise`, and which those three are.
struct Piecewise {
  bool Matches(const Instruction* value, float limit) {
    if (!value->Is(kSelect)) return false;
    below = value->operand(1);
    otherwise = value->operand(2);
    Instruction* test = value->operand(0);
    return Match(test, m::Op(kCompare, m::Any(&x), m::Splat(limit))) &&
           test->Get(attr::kDirection) == Comparison::kLt;
  }

  Instruction* x = nullptr;
  Instruction* below = nullptr;
  Instruction* otherwise = nullptr;
};

// Gives z if `value` is erfc(z) as XLA expands it for f32, and null otherwise. The expansion rounds
// differently from the op `erfc`, so outside a GELU it is left as it is written.
Instruction* XlaErfcArgument(const Instruction* value) {
  static constexpr float kNear[] = {1.1283791F,    -0.37612626F,    0.112835854F,  -0.026853813F,
                                    0.0051883277F, -0.00080101937F, 7.8538615e-05F};
  static constexpr float kMiddle[] = {0.56382596F,  -0.2741127F,  0.340488F,
                                      -0.49445152F, 0.62100047F,  -0.5824733F,
                                      0.36874247F,  -0.13870394F, 0.0232682F};
  static constexpr float kFar[] = {0.5641895F, -0.28207675F, 0.42184633F, -1.0152652F,
                                   2.921019F,  -7.4955187F,  12.9772F,    -10.477664F};
  Piecewise is_near;
  Piecewise is_negative;
  Piecewise underflows;
  Piecewise is_middle;
  Instruction* z = nullptr;
  Instruction* square = nullptr;
  Instruction* near = nullptr;
  Instruction* far = nullptr;
  const auto inverse = [](Instruction* const* x) {
    return m::Op(kDivide, m::Splat(1), m::Same(x));
  };
  const bool has_pieces =
      is_near.Matches(value, 1) && Match(is_near.x, m::Op(kAbs, m::Any(&z))) &&
      Match(is_near.below,
            m::Op(kSubtract, m::Splat(1), m::Op(kMultiply, m::Same(&z), m::Any(&near)))) &&
      is_negative.Matches(is_near.otherwise, 0) && is_negative.x == z &&
      Match(is_negative.below, m::Op(kSubtract, m::Splat(2), m::Same(&is_negative.otherwise))) &&
      underflows.Matches(is_negative.otherwise, -88.72284F) && IsSplatOf(underflows.below, 0) &&
      Match(underflows.x, m::Op(kNegate, m::Any(&square))) &&
      Match(square, m::Op(kMultiply, m::Same(&z), m::Same(&z))) &&
      Match(underflows.otherwise,
            m::Op(kMultiply,
                  m::Op(kMultiply, m::Op(kExp, m::Same(&underflows.x)), inverse(&is_near.x)),
                  m::Any(&far))) &&
      is_middle.Matches(far, 2) && is_middle.x == is_near.x;
  Instruction* w = nullptr;
  const bool is_erfc =
      has_pieces &&
      Match(is_middle.below,
            m::Op(kAdd, m::Op(kMultiply, m::Any(), m::Capture(&w, inverse(&square))), m::Any())) &&
      IsPolynomial(near, square, kNear) && IsPolynomial(is_middle.below, w, kMiddle) &&
      IsPolynomial(is_middle.otherwise, w, kFar);
  return is_erfc ? z : nullptr;
}

// Whether `gate` is erfc(-x / sqrt(2)).
bool IsExactGate(const Instruction* gate, const Instruction* x) {
  const Instruction* argument = gate->Is(kErfc) ? gate->operand(0) : XlaErfcArgument(gate);
  if (argument == nullptr) return false;
  const Factors scaled(argument);
  return scaled.Are(-0.70710677F, 1) && scaled[0] == x;
}

// Gives x if `op` is x / 2 * gate(x), or else null.
Instruction* MatchGelu(Instruction* op, bool& is_approximate) {
  if (!op->Is(kMultiply) || !op->shape().is_static() || op->shape().element_count() < kMinElements)
    return nullptr;
  const Factors factors(op);
  for (int i = 0; i < 2 && factors.Are(0.5F, 2); ++i) {
    Instruction* x = factors[i];
    is_approximate = IsTanhGate(factors[1 - i], x);
    if ((is_approximate || IsExactGate(factors[1 - i], x)) && raising::ArePrivateOps({x}, op))
      return x;
  }
  return nullptr;
}

Instruction* Raise(Builder& b, Instruction* op) {
  bool is_approximate = false;
  Instruction* x = op->type() == ElementType::kF32 ? MatchGelu(op, is_approximate) : nullptr;
  return x != nullptr ? b.Op(kGelu, {x}, {attr::kApproximate(is_approximate)}) : nullptr;
}

Instruction* SpellInF32(Builder& b, Instruction* op) {
  bool is_approximate = false;
  Instruction* x = IsHalf(op->type()) ? MatchGelu(op, is_approximate) : nullptr;
  if (x == nullptr) return nullptr;
  x = b.Convert(x, ElementType::kF32);
  const Shape shape = op->shape().WithType(ElementType::kF32);
  const auto times = [&](Instruction* value, double factor) {
    return b.Mul(value, b.Splat(shape, factor));
  };
  Instruction* gate = nullptr;
  if (is_approximate) {
    Instruction* cubic = b.Add(x, times(b.Mul(b.Mul(x, x), x), 0.044715));
    gate = b.Op(kTanh, {times(cubic, 0.7978845608)});
    gate = b.Add(gate, b.Splat(shape, 1));
  } else {
    gate = b.Op(kErfc, {times(x, -0.7071067812)});
  }
  return b.Convert(b.Mul(x, times(gate, 0.5)), op->type());
}

}  // namespace

StatusOr<bool> RaiseGelu(Module& module) {
  if (!module.MayHave({kErfc, kExp, kTanh})) return false;
  return ApplyRewrite(module, Raise);
}

StatusOr<bool> WidenGelu(Module& module) {
  if (!module.MayHave({kErfc, kTanh})) return false;
  return ApplyRewrite(module, SpellInF32);
}

}  // namespace picohlo
