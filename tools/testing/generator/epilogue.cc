// What follows a dot or convolution: passes fold it into weights, and kernels apply it to a tile.
#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

using arrays::Values;

// A scale, bias or residual. Two of them leave a sum of small numbers exact in 32 bits.
Instruction* AddArithmetic(Scope& s, Instruction* y, int64_t feature_dim) {
  using enum Opcode;
  Builder& b = s.b;
  const Opcode opcode = s.random.Choose({kAdd, kAdd, kSubtract, kMultiply, kMultiply, kDivide});
  if (opcode == kDivide) return b.Div(y, b.Splat(y->shape(), s.random.Choose({2, -4})));
  const bool per_feature = feature_dim >= 0 && !s.random.OneIn(3);
  const DimVector mapping = per_feature ? DimVector{feature_dim} : s.Subset(y->rank());
  const DimVector dims = Pick(y->dims(), mapping);
  Instruction* term = dims.size() <= 1 && s.random.OneIn(2)
                          ? s.Constant(y->type(), dims, Values::kSmallIntegers)
                          : s.Small(y->type(), dims);
  term = b.Broadcast(term, y->dims(), mapping);
  return s.random.OneIn(4) ? b.Op(opcode, {term, y}) : b.Op(opcode, {y, term});
}

Instruction* AddBounds(Scope& s, Instruction* y, List<double> lows, List<double> highs) {
  Builder& b = s.b;
  Instruction* low = b.Splat(y->shape(), s.random.Choose(lows));
  Instruction* high = b.Splat(y->shape(), s.random.Choose(highs));
  switch (s.random.Between(0, 2)) {
    case 0:
      return b.Op(Opcode::kClamp, {low, y, high});
    case 1:
      return b.Min(b.Max(y, low), high);
    default:
      return b.Max(low, b.Min(high, y));
  }
}

// The s32 sums of a quantised layer, back to s8.
Instruction* Requantize(Scope& s, Instruction* y, int64_t feature_dim) {
  Builder& b = s.b;
  y = b.Convert(y, ElementType::kF32);
  Instruction* scale = b.Splat(y->shape(), s.random.Fraction());
  if (feature_dim >= 0 && s.random.OneIn(2)) {
    const Values values = s.random.Choose({Values::kModerate, Values::kAwkward});
    scale = b.Broadcast(s.Constant(y->type(), {y->dims()[feature_dim]}, values), y->dims(),
                        {feature_dim});
  }
  y = b.Op(Opcode::kRoundNearestEven, {b.Mul(y, scale)});
  return b.Convert(AddBounds(s, y, {-128, -127, 0, -2.5}, {127, 127, 6, 200}), ElementType::kS8);
}

// Folding may change the sign of a zero. And this keeps it from reaching a later scale or bias that
// is not small, where it would change the rounding.
Instruction* WithPlainZeros(Builder& b, Instruction* y) {
  if (IsComplex(y->type())) {
    return b.Op(Opcode::kComplex, {WithPlainZeros(b, b.Op(Opcode::kReal, {y})),
                                   WithPlainZeros(b, b.Op(Opcode::kImag, {y}))});
  }
  if (!IsFloat(y->type())) return y;
  Instruction* zero = b.Splat(y->shape(), 0);
  return b.Select(b.Compare(y, Comparison::kEq, zero), zero, y);
}

}  // namespace

Instruction* AddEpilogue(Scope& s, Instruction* y, int64_t feature_dim) {
  if (s.random.OneIn(5)) {
    const DimVector order = s.Permutation(y->rank());
    y = s.b.Transpose(y, order);
    feature_dim = order.list().IndexOf(feature_dim);
  }
  for (int64_t ops = s.random.Between(0, 2); ops > 0 && BitWidth(y->type()) >= 32; --ops) {
    y = AddArithmetic(s, y, feature_dim);
  }
  if (y->type() == ElementType::kS32 && s.random.OneIn(2)) return Requantize(s, y, feature_dim);
  if (IsFloat(y->type()) && s.random.OneIn(3)) return s.b.Max(y, s.b.Splat(y->shape(), 0));
  if (s.random.OneIn(4)) y = AddBounds(s, y, {0, 0, -3, 5}, {6, 1});
  return WithPlainZeros(s.b, y);
}

}  // namespace picohlo::test::generator
