// Finds GELU in the arithmetic that JAX writes it as.
#include <cmath>
#include <iterator>

#include "hlo/expand/erfc_coefficients.h"
#include "hlo/match/match.h"
#include "interp/kernels/families.h"
#include "interp/kernels/transformer/gelu/kernel.h"
#include "interp/kernels/transformer/pattern.h"

namespace picohlo {
namespace {

using enum Opcode;

// Smaller arrays do better in the fused loop of their neighbours.
constexpr int64_t kMinElements = 256;
// One element takes about as long as this many multiply-adds of a matrix product.
constexpr int64_t kCostOfElement = 16;

// A product in any order: a constant, and the other factors.
class Factors {
 public:
  explicit Factors(const Instruction* product) { Expand(product, kMaxDepth); }

  // Whether it has this constant, to within rounding, and so many other factors.
  bool Are(float constant, int count) const {
    return std::abs(constant_ - constant) <= 2e-7F * std::abs(constant) && others_.size() == count;
  }
  Instruction* operator[](int i) const { return others_[i]; }

 private:
  static constexpr int kMaxDepth = 3;

  void Expand(const Instruction* product, int depth) {
    if (!product->Is(kMultiply) && !product->Is(kNegate)) return;
    if (product->Is(kNegate)) constant_ = -constant_;
    for (Instruction* factor : product->operands()) {
      if (float number = 0; IsUniform(factor, number)) {
        constant_ *= number;
      } else if (depth > 0 && factor->sole_user() != nullptr &&
                 (factor->Is(kMultiply) || factor->Is(kNegate))) {
        Expand(factor, depth - 1);
      } else {
        others_.push_back(factor);
      }
    }
  }

  float constant_ = 1;
  InlineVector<Instruction*, 4> others_;
};

// 1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))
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

// By Horner's rule, with the coefficients from the lowest degree up.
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

// The argument of erfc, if `value` is that as XLA expands it for f32; else null.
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

// The same for the expansion that picohlo gives `chlo.erfc`.
Instruction* ChloErfcArgument(const Instruction* value) {
  float coefficients[std::size(kErfcF32)];
  for (size_t i = std::size(kErfcF32); const double coefficient : kErfcF32) {
    coefficients[--i] = static_cast<float>(coefficient);
  }
  Piecewise is_negative;
  Instruction* size = nullptr;
  Instruction* scaled = nullptr;
  Instruction* u = nullptr;
  const auto square = m::Op(kMultiply, m::Same(&size), m::Same(&size));
  const auto mapped = m::Op(kSubtract, m::Splat(1),
                            m::Op(kDivide, m::Splat(4), m::Op(kAdd, m::Same(&size), m::Splat(2))));
  const bool is_erfc =
      is_negative.Matches(value, 0) &&
      Match(is_negative.below, m::Op(kSubtract, m::Splat(2), m::Same(&is_negative.otherwise))) &&
      Match(is_negative.otherwise,
            m::Op(kMultiply,
                  m::Op(kDivide, m::Any(&scaled),
                        m::Op(kAdd, m::Op(kMultiply, m::Any(&size), m::Splat(2)), m::Splat(1))),
                  m::Op(kExp, m::Op(kNegate, square)))) &&
      Match(size, m::Op(kAbs, m::Same(&is_negative.x))) &&
      Match(scaled, m::Op(kAdd, m::Op(kMultiply, m::Any(), m::Capture(&u, mapped)), m::Any())) &&
      IsPolynomial(scaled, u, coefficients);
  return is_erfc ? is_negative.x : nullptr;
}

// erfc(-x / sqrt(2))
bool IsExactGate(const Instruction* gate, const Instruction* x) {
  const Instruction* argument = XlaErfcArgument(gate);
  if (argument == nullptr) argument = ChloErfcArgument(gate);
  if (argument == nullptr) return false;
  const Factors scaled(argument);
  return scaled.Are(-0.70710677F, 1) && scaled[0] == x;
}

// The x of x / 2 * gate(x), or null.
const Instruction* FindInput(const Instruction& last, bool& is_exact) {
  if (last.type() != ElementType::kF32 || !last.shape().is_static() ||
      last.shape().element_count() < kMinElements) {
    return nullptr;
  }
  const Factors factors(&last);
  for (int i = 0; i < 2 && factors.Are(0.5F, 2); ++i) {
    is_exact = IsExactGate(factors[1 - i], factors[i]);
    if (is_exact || IsTanhGate(factors[1 - i], factors[i])) return factors[i];
  }
  return nullptr;
}

bool ClaimGelu(Lowering& lowering, const Instruction& last) {
  bool is_exact = false;
  const Instruction* x = FindInput(last, is_exact);
  return x != nullptr && ClaimBetween(lowering, {x}, last);
}

// A prefix of the whole array, and one of each run, such as a batch and a sequence's length.
void BindNeeded(Lowering& lowering, List<NeededPrefix> prefixes, Gelu& gelu) {
  // Shorter runs would be mostly their ends.
  constexpr int64_t kMinPeriod = 256;
  const int64_t count = gelu.period;
  const NeededPrefix* whole = nullptr;
  const NeededPrefix* each = nullptr;
  for (const NeededPrefix& needed : prefixes) {
    if (needed.period >= kMinPeriod) (needed.period == count ? whole : each) = &needed;
  }
  const auto bind = [&](Prefix& prefix, const NeededPrefix* needed) {
    if (needed == nullptr) return;
    prefix = needed->prefix;
    lowering.BindInput(prefix.size, needed->size);
  };
  if (each == nullptr) return bind(gelu.needed_elements, whole);
  gelu.period = static_cast<ptrdiff_t>(each->period);
  gelu.runs = static_cast<ptrdiff_t>(count / each->period);
  bind(gelu.needed_runs, whole);
  bind(gelu.needed_elements, each);
}

Status LowerGelu(Lowering& lowering, const Instruction& last, const Instruction& /*last*/) {
  bool is_exact = false;
  const Region from = lowering.ReadDense(FindInput(last, is_exact));
  const List<NeededPrefix> needed = lowering.NeededOf(&last);
  const Region to = lowering.NewResult(&last);
  const int64_t count = last.shape().element_count();
  auto* gelu =
      lowering.AddStep<Gelu>(last, "gelu", count, PICOHLO_FOR_ISA(lowering.isa(), RunGelu));
  if (gelu == nullptr) return lowering.status();
  gelu->is_exact = is_exact;
  gelu->tasks = lowering.TaskCount(count * kCostOfElement);
  gelu->period = static_cast<ptrdiff_t>(count);
  BindNeeded(lowering, needed, *gelu);
  lowering.BindInput(gelu->from, from);
  lowering.BindOutput(gelu->to, to);
  lowering.AllowOverwrite(to, from);
  return lowering.status();
}

constexpr LoweringRule kRules[] = {{kMultiply, LowerGelu, nullptr, ClaimGelu}};

}  // namespace

constinit const KernelFamily kGeluKernels = {kRules, "gelu"};

}  // namespace picohlo
