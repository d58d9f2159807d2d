#include "passes/bounding/sizes/arithmetic.h"

namespace picohlo::bounding {
namespace {

constexpr int64_t kInfinity = Interval::kInfinity;

// The opcodes of the first SizeOps, in their order.
constexpr Opcode kOpcodes[] = {Opcode::kAdd,    Opcode::kSubtract,  Opcode::kMultiply,
                               Opcode::kDivide, Opcode::kRemainder, Opcode::kMinimum,
                               Opcode::kMaximum};

bool IsInfinite(int64_t x) { return x == kInfinity || x == -kInfinity; }

// `toward` is the infinity of the end that is being computed, which wins over the other.
int64_t Sum(int64_t x, int64_t y, int64_t toward) {
  return x == toward || y == toward ? toward : std::clamp(x + y, -kInfinity, kInfinity);
}

int64_t Scale(SizeOp op, int64_t x, int64_t y) {
  const int64_t infinity = (x < 0) == (y < 0) ? kInfinity : -kInfinity;
  if (op == SizeOp::kDivide) return IsInfinite(x) ? infinity : x / y;
  int64_t product = 0;
  return __builtin_mul_overflow(x, y, &product) ? infinity
                                                : std::clamp(product, -kInfinity, kInfinity);
}

// A product or a quotient is extreme at the corners.
Interval Corners(SizeOp op, Interval x, Interval y) {
  if (op == SizeOp::kDivide && y.Contains(0)) return {};
  const auto [least, most] = std::minmax({Scale(op, x.least, y.least), Scale(op, x.least, y.most),
                                          Scale(op, x.most, y.least), Scale(op, x.most, y.most)});
  return {least, most};
}

Interval Remainder(Interval x, Interval y) {
  if (y.Contains(0)) return {};
  if (y.is_point() && Corners(SizeOp::kDivide, x, y).is_point() && x.fits_s32()) {
    return {x.least % y.least, x.most % y.least};
  }
  const int64_t largest = std::max(y.most, -y.least) - 1;
  return {std::clamp<int64_t>(x.least, -largest, 0), std::clamp<int64_t>(x.most, 0, largest)};
}

Interval Truth(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

}  // namespace

Interval RangeOf(SizeOp op, Interval x, Interval y, Interval z) {
  switch (op) {
    case SizeOp::kAdd:
      return {Sum(x.least, y.least, -kInfinity), Sum(x.most, y.most, kInfinity)};
    case SizeOp::kSubtract:
      return RangeOf(SizeOp::kAdd, x, {-y.most, -y.least}, z);
    case SizeOp::kMultiply:
    case SizeOp::kDivide:
      return Corners(op, x, y);
    case SizeOp::kRemainder:
      return Remainder(x, y);
    case SizeOp::kMinimum:
      return {std::min(x.least, y.least), std::min(x.most, y.most)};
    case SizeOp::kMaximum:
      return {std::max(x.least, y.least), std::max(x.most, y.most)};
    case SizeOp::kNotEqual:
      return Truth(x.most < y.least || y.most < x.least, x.most == y.least && y.most == x.least);
    case SizeOp::kLess:
      return Truth(x.most < y.least, x.least >= y.most);
    case SizeOp::kSelect:
      break;
  }
  if (x.is_point()) return x.least != 0 ? y : z;
  return {std::min(y.least, z.least), std::max(y.most, z.most)};
}

Instruction* Emit(Builder& b, SizeOp op, Instruction* x, Instruction* y, Instruction* z) {
  if (op == SizeOp::kSelect) return b.Select(b.Convert(x, ElementType::kPred), y, z);
  if (op < SizeOp::kNotEqual) return b.Op(kOpcodes[static_cast<int>(op)], {x, y});
  return b.Convert(b.Compare(x, op == SizeOp::kLess ? Comparison::kLt : Comparison::kNe, y),
                   ElementType::kS32);
}

Size Calculator::Sign(Size x) {
  const Size at_least = Calculate(SizeOp::kMaximum, x, Constant(-1));
  return Calculate(SizeOp::kMinimum, at_least, Constant(1));
}

Size Calculator::Compare(Size x, Comparison direction, Size y) {
  switch (direction) {
    case Comparison::kEq:
      return Not(Calculate(SizeOp::kNotEqual, x, y));
    case Comparison::kNe:
      return Calculate(SizeOp::kNotEqual, x, y);
    case Comparison::kLt:
      return Calculate(SizeOp::kLess, x, y);
    case Comparison::kGt:
      return Calculate(SizeOp::kLess, y, x);
    case Comparison::kGe:
      return Not(Calculate(SizeOp::kLess, x, y));
    case Comparison::kLe:
      break;
  }
  return Not(Calculate(SizeOp::kLess, y, x));
}

Size Calculator::Logic(Opcode opcode, Size x, Size y) {
  if (opcode == Opcode::kNot) return Not(x);
  if (opcode == Opcode::kAnd) return Calculate(SizeOp::kMinimum, x, y);
  return opcode == Opcode::kOr ? Calculate(SizeOp::kMaximum, x, y) : kUnknown;
}

Size Calculator::Translate(const Instruction& op, List<Size> operands) {
  if (!CanHoldSizes(op.type()) || operands.Contains(kUnknown)) return kUnknown;
  const Size x = operands[0];
  const Size y = operands[operands.size() > 1 ? 1 : 0];
  const bool is_pred = op.type() == ElementType::kPred;
  if (op.Is(Opcode::kCompare)) return Compare(x, op.Get(attr::kDirection), y);
  if (op.Is(Opcode::kSelect)) return Apply(SizeOp::kSelect, x, y, operands[2]);
  if (op.Is(Opcode::kConvert)) return is_pred ? Calculate(SizeOp::kNotEqual, x, Constant(0)) : x;
  if (is_pred) return Logic(op.opcode(), x, y);
  switch (op.opcode()) {
    case Opcode::kAbs:
      return Calculate(SizeOp::kMaximum, x, Calculate(SizeOp::kSubtract, Constant(0), x));
    case Opcode::kClamp:
      return Calculate(SizeOp::kMinimum, Calculate(SizeOp::kMaximum, x, y), operands[2]);
    case Opcode::kNegate:
      return Calculate(SizeOp::kSubtract, Constant(0), x);
    case Opcode::kSign:
      return Sign(x);
    default:
      const int found = List<Opcode>(kOpcodes).IndexOf(op.opcode());
      return found >= 0 ? Calculate(static_cast<SizeOp>(found), x, y) : kUnknown;
  }
}

}  // namespace picohlo::bounding
