#include "interp/reference/ops/arithmetic.h"

#include <bit>
#include <cmath>

#include "interp/math/scalar.h"
#include "interp/reference/ops/number.h"

namespace picohlo::reference {
namespace {

// An integer of any type, extended to 64 bits as its signedness says.
struct Integer {
  Integer(ElementType type, const void* element)
      : value(LoadInteger(type, element)),
        bits(LoadBits(type, element)),
        negative(IsSigned(type) && static_cast<int64_t>(value) < 0) {}
  uint64_t magnitude() const { return negative ? 0 - value : value; }
  bool operator<(const Integer& other) const {
    return negative != other.negative ? negative : value < other.value;
  }

  uint64_t value;
  uint64_t bits;  // Zero-extended.
  bool negative;
};

uint64_t Signed(bool negative, uint64_t magnitude) { return negative ? 0 - magnitude : magnitude; }

uint64_t IntegerPower(const Integer& base, const Integer& exponent) {
  if (exponent.negative && base.magnitude() != 1) return 0;
  uint64_t result = 1;
  uint64_t square = base.value;
  for (uint64_t rest = exponent.magnitude(); rest != 0; rest >>= 1, square *= square) {
    if ((rest & 1) != 0) result *= square;
  }
  return result;
}

uint64_t ShiftRightArithmetic(uint64_t bits, uint64_t count, uint64_t width) {
  const int64_t extended = static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
  return extended >> (count < width ? count : width - 1);
}

// The caller wraps the result to `width` bits.
uint64_t IntegerOp(Opcode opcode, const Integer& a, const Integer& b, uint64_t width) {
  switch (opcode) {
    case Opcode::kAbs:
      return a.magnitude();
    case Opcode::kNegate:
      return 0 - a.value;
    case Opcode::kSign:
      return Signed(a.negative, a.value != 0 ? 1 : 0);
    case Opcode::kNot:
      return ~a.value;
    case Opcode::kClz:
      return width - std::bit_width(a.bits);
    case Opcode::kPopcnt:
      return std::popcount(a.bits);
    case Opcode::kAdd:
      return a.value + b.value;
    case Opcode::kSubtract:
      return a.value - b.value;
    case Opcode::kMultiply:
      return a.value * b.value;
    case Opcode::kDivide:
      if (b.value == 0) return ~uint64_t{0};
      return Signed(a.negative != b.negative, a.magnitude() / b.magnitude());
    case Opcode::kRemainder:
      return b.value == 0 ? a.value : Signed(a.negative, a.magnitude() % b.magnitude());
    case Opcode::kPower:
      return IntegerPower(a, b);
    case Opcode::kMaximum:
      return a < b ? b.value : a.value;
    case Opcode::kMinimum:
      return a < b ? a.value : b.value;
    case Opcode::kAnd:
      return a.value & b.value;
    case Opcode::kOr:
      return a.value | b.value;
    case Opcode::kXor:
      return a.value ^ b.value;
    case Opcode::kShiftLeft:
      return b.bits < width ? a.bits << b.bits : 0;
    case Opcode::kShiftRightLogical:
      return b.bits < width ? a.bits >> b.bits : 0;
    case Opcode::kShiftRightArithmetic:
      return ShiftRightArithmetic(a.bits, b.bits, width);
    default:
      return 0;
  }
}

bool PredOp(Opcode opcode, bool a, bool b) {
  switch (opcode) {
    case Opcode::kNot:
      return !a;
    case Opcode::kXor:
      return a != b;
    case Opcode::kAdd:
    case Opcode::kMaximum:
    case Opcode::kOr:
      return a || b;
    default:  // And, minimum, multiply.
      return a && b;
  }
}

// The functions that floats and complex numbers have in common.
template <typename T>
T MathFunction(Opcode opcode, T a, T b) {
  switch (opcode) {
#define PICOHLO_UNARY_CASE(Function) \
  case Opcode::k##Function:          \
    return math::Function(a);
#define PICOHLO_BINARY_CASE(Function) \
  case Opcode::k##Function:           \
    return math::Function(a, b);
    PICOHLO_UNARY_MATH_FUNCTIONS(PICOHLO_UNARY_CASE)
    PICOHLO_BINARY_MATH_FUNCTIONS(PICOHLO_BINARY_CASE)
#undef PICOHLO_UNARY_CASE
#undef PICOHLO_BINARY_CASE
    default:
      return a;
  }
}

// NaN wins, and -0 is below +0.
template <typename T>
T Extreme(bool maximum, T a, T b) {
  if (a != a || b != b) return a != a ? a : b;
  const bool a_is_lower = a == b ? std::signbit(a) : a < b;
  return a_is_lower == maximum ? b : a;
}

// By the real parts, and then by the imaginary ones. A number with a NaN in it wins.
template <typename T>
math::Complex<T> Extreme(bool maximum, math::Complex<T> a, math::Complex<T> b) {
  if (std::isunordered(a.re, a.im)) return a;
  if (std::isunordered(b.re, b.im)) return b;
  const auto less = [](auto x, auto y) { return x.re == y.re ? x.im < y.im : x.re < y.re; };
  return (maximum ? less(a, b) : less(b, a)) ? b : a;
}

template <typename T>
T FloatOp(Opcode opcode, T a, T b) {
  switch (opcode) {
    case Opcode::kAdd:
      return a + b;
    case Opcode::kSubtract:
      return a - b;
    case Opcode::kMultiply:
      return a * b;
    case Opcode::kDivide:
      return a / b;
    case Opcode::kRemainder:
      return math::Remainder(a, b);
    case Opcode::kMaximum:
    case Opcode::kMinimum:
      return Extreme(opcode == Opcode::kMaximum, a, b);
    case Opcode::kAbs:
      return std::fabs(a);
    case Opcode::kNegate:
      return -a;
    case Opcode::kSign:
      return a != a || a == 0 ? a : std::copysign(T{1}, a);
    case Opcode::kCeil:
      return std::ceil(a);
    case Opcode::kFloor:
      return std::floor(a);
    case Opcode::kRoundNearestAfz:
      return std::round(a);
    case Opcode::kRoundNearestEven:
      return std::rint(a);
    case Opcode::kErf:
      return math::Erf(a);
    case Opcode::kErfc:
      return math::Erfc(a);
    case Opcode::kReal:
      return a;
    case Opcode::kImag:
      return 0;
    default:
      return MathFunction(opcode, a, b);
  }
}

template <typename T>
void ComplexOp(Opcode opcode, math::Complex<T> a, math::Complex<T> b, void* result) {
  using Complex = math::Complex<T>;
  switch (opcode) {
    case Opcode::kAbs:
      return Store(math::Abs(a), result);
    case Opcode::kReal:
      return Store(a.re, result);
    case Opcode::kImag:
      return Store(a.im, result);
    case Opcode::kNegate:
      return Store(Complex{-a.re, -a.im}, result);
    case Opcode::kSign:
      return Store(math::Sign(a), result);
    case Opcode::kAdd:
      return Store(Complex{a.re + b.re, a.im + b.im}, result);
    case Opcode::kSubtract:
      return Store(Complex{a.re - b.re, a.im - b.im}, result);
    case Opcode::kMultiply:
      return Store(math::Multiply(a, b), result);
    case Opcode::kDivide:
      return Store(math::Divide(a, b), result);
    case Opcode::kMaximum:
    case Opcode::kMinimum:
      return Store(Extreme(opcode == Opcode::kMaximum, a, b), result);
    default:
      return Store(MathFunction(opcode, a, b), result);
  }
}

}  // namespace

void Arithmetic(Opcode opcode, ElementType type, const void* a, const void* b, void* result) {
  switch (type) {
    case ElementType::kPred:
      return Store(PredOp(opcode, LoadInteger(type, a) != 0, LoadInteger(type, b) != 0), result);
    case ElementType::kF32:
      return Store(FloatOp(opcode, Load<float>(a), Load<float>(b)), result);
    case ElementType::kF64:
      return Store(FloatOp(opcode, Load<double>(a), Load<double>(b)), result);
    case ElementType::kC64:
      return ComplexOp(opcode, Load<math::C64>(a), Load<math::C64>(b), result);
    case ElementType::kC128:
      return ComplexOp(opcode, Load<math::C128>(a), Load<math::C128>(b), result);
    default:
      break;
  }
  if (IsInteger(type)) {
    return StoreBits(type, IntegerOp(opcode, {type, a}, {type, b}, BitWidth(type)), result);
  }
  const auto widen = [type](const void* x) { return static_cast<float>(LoadAsDouble(type, x)); };
  StoreDouble(type, FloatOp(opcode, widen(a), widen(b)), result);
}

}  // namespace picohlo::reference
