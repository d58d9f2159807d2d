#include <algorithm>
#include <utility>

#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

// The constants that algebraic rewrites look for, and some that they must leave alone.
Instruction* SecondOperand(Scope& s, Instruction* x) {
  if (!s.random.OneIn(5)) return s.Like(x);
  return s.b.Splat(x->shape(), s.random.Choose({0.0, -0.0, 1.0, -1.0, 2.0, 3.0, 0.5, -0.5, 8.0}));
}

Dims OwnDimsOrNone(Scope& s, const Instruction* x) {
  return s.random.OneIn(4) ? Dims() : x->dims();
}

Instruction* AnyComparison(Scope& s, Instruction* x) {
  const auto direction = static_cast<Comparison>(s.random.Between(0, 5));
  if (!IsFloat(x->type()) || !s.random.OneIn(3)) {
    return s.b.Compare(x, direction, SecondOperand(s, x));
  }
  return s.b.Op(Opcode::kCompare, {s.WithKnownNans(x), s.WithKnownNans(s.Like(x))},
                {attr::kDirection(direction), attr::kComparisonOrder(ComparisonOrder::kTotal)});
}

bool CanBitcast(Shape from, ElementType to) {
  const int narrow = std::min(BitWidth(from.type()), BitWidth(to));
  const int wide = std::max(BitWidth(from.type()), BitWidth(to));
  if (to == from.type()) return true;
  if (to == ElementType::kPred || IsComplex(to) != IsComplex(from.type())) return false;
  return wide % narrow == 0 && wide / narrow <= 8;
}

}  // namespace

void Elementwise(Scope& s, Opcode opcode) {
  InlineVector<Instruction*, 2> operands = {s.Any(Info(opcode).type_kinds)};
  if (Info(opcode).arity == 2) operands.push_back(SecondOperand(s, operands[0]));
  if (s.random.OneIn(4)) std::swap(operands[0], operands.back());
  // A complex function may give the sign of a NaN to a zero or an infinity.
  if (IsComplex(operands[0]->type()) && !Info(opcode).Has(OpInfo::kCommutative)) {
    for (Instruction*& operand : operands) operand = s.WithKnownNans(operand);
  }
  Instruction* result = s.b.Op(opcode, operands);
  if (Info(result->type()).encoding == FloatEncoding::kFiniteOnly) {
    // What would be a NaN is a zero of either sign.
    Instruction* zero = s.b.Splat(result->shape(), 0);
    result = s.b.Select(s.b.Compare(result, Comparison::kEq, zero), zero, result);
  }
  s.Keep(result);
}

void Compare(Scope& s, Opcode) { s.Keep(AnyComparison(s, s.Any())); }

void Select(Scope& s, Opcode) {
  Instruction* x = s.Any();
  Instruction* predicate =
      s.random.OneIn(2) ? AnyComparison(s, x) : s.Get(ElementType::kPred, OwnDimsOrNone(s, x));
  if (s.random.OneIn(6)) predicate = s.b.Op(Opcode::kNot, {predicate});
  s.Keep(s.b.Select(predicate, x, SecondOperand(s, x)));
}

void Clamp(Scope& s, Opcode opcode) {
  Instruction* x = s.Any();
  s.Keep(s.b.Op(opcode,
                {s.Get(x->type(), OwnDimsOrNone(s, x)), x, s.Get(x->type(), OwnDimsOrNone(s, x))}));
}

void Complex(Scope& s, Opcode opcode) {
  Instruction* x = s.Any();
  x = s.Convert(x, s.random.Choose({ElementType::kF32, ElementType::kF64}));
  s.Keep(s.b.Op(opcode, {x, s.Like(x)}));
}

void Convert(Scope& s, Opcode) {
  Instruction* x = s.Any();
  ElementType type = x->type();
  while (type == x->type()) type = s.AnyType();
  s.Keep(s.Convert(x, type));
}

void ReducePrecision(Scope& s, Opcode opcode) {
  Instruction* x = s.WithKnownNans(s.Any(kFloats));
  s.Keep(s.b.Op(opcode, {x},
                {attr::kExponentBits(s.random.Choose({1, 2, 4, 5, 8, 11})),
                 attr::kMantissaBits(s.random.Choose({0, 1, 3, 7, 10, 23, 52}))}));
}

void BitcastConvert(Scope& s, Opcode opcode) {
  Instruction* x = s.Any();
  ElementType type = s.AnyType();
  while (s.b.ok() && !CanBitcast(x->shape(), type)) type = s.AnyType();
  if (const int parts = BitWidth(type) / std::max(BitWidth(x->type()), 1); parts > 1) {
    DimVector dims = s.AnyDims(0, 2);
    dims.push_back(parts);
    x = s.Get(x->type(), dims);
  }
  s.Keep(s.b.Op(Shape::Scalar(type), opcode, {s.WithKnownNans(x)}));
}

// The pattern of softmax and layer norm: reductions whose results are spread over their input.
void Softmax(Scope& s, Opcode) {
  Builder& b = s.b;
  Instruction* x = s.Any(kAllKinds, 1);
  x = s.Convert(x, s.random.Choose({ElementType::kF32, ElementType::kF32, ElementType::kS32}));
  const DimVector reduced = s.random.OneIn(3) ? s.Subset(x->rank()) : DimVector{x->rank() - 1};
  for (int64_t round = s.random.Between(1, 3); round > 0; --round) {
    const bool sums = s.random.OneIn(2);
    Instruction* init =
        sums ? b.Scalar(x->type(), 0) : b.ScalarFromBits(x->type(), LowestBits(x->type()));
    Instruction* total =
        b.Reduce(sums ? s.MakeSmall(x) : x, init, reduced, sums ? Opcode::kAdd : Opcode::kMaximum);
    if (s.random.OneIn(3)) total = b.Add(total, s.Like(total));
    if (s.random.OneIn(4)) s.Keep(total);
    const Opcode opcode = s.random.Choose({Opcode::kSubtract, Opcode::kMultiply, Opcode::kAdd});
    x = b.Op(opcode, {x, b.Broadcast(total, x->dims(), OtherDims(x->rank(), reduced))});
    s.Keep(x);
  }
}

}  // namespace picohlo::test::generator
