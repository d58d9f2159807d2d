// Everything on complex numbers, and the real functions that have no vector form.
#include <cstdint>

#include "interp/kernels/tile/scalar/loop.h"
#include "interp/kernels/tile/scalar/ordering.h"
#include "interp/kernels/tile/scalar/scalar_ops.h"
#include "interp/math/scalar.h"

namespace picohlo::scalar {
namespace {

using math::Complex;

// These pick one overload.
template <typename T, T (*kFunction)(T)>
constexpr TileFunction kUnary = Map<kFunction>;
template <typename T, T (*kFunction)(T, T)>
constexpr TileFunction kBinary = Map<kFunction>;

template <typename T>
TileFunction MathFunction(Opcode opcode) {
  switch (opcode) {
#define PICOHLO_CASE(Function) \
  case Opcode::k##Function:    \
    return kUnary<T, math::Function>;
    PICOHLO_UNARY_MATH_FUNCTIONS(PICOHLO_CASE)
#undef PICOHLO_CASE
    case Opcode::kAtan2:
      return kBinary<T, math::Atan2>;
    case Opcode::kPower:
      return kBinary<T, math::Power>;
    default:
      return nullptr;
  }
}

template <typename T>
struct RealOps {
  static T Real(T x) { return x; }
  static T Imag(T /*x*/) { return 0; }
  static Complex<T> MakeComplex(T re, T im) { return {re, im}; }
  static T ReducePrecision(T x, const TileOp& op) {
    return math::ReducePrecision(x, op.immediate[0], op.immediate[1]);
  }

  static TileFunction Select(Opcode opcode) {
    switch (opcode) {
      case Opcode::kComplex:
        return Map<MakeComplex>;
      case Opcode::kErf:
        return kUnary<T, math::Erf>;
      case Opcode::kErfc:
        return kUnary<T, math::Erfc>;
      case Opcode::kImag:
        return Map<Imag>;
      case Opcode::kReal:
        return Map<Real>;
      case Opcode::kReducePrecision:
        return Map<ReducePrecision>;
      case Opcode::kRemainder:
        return kBinary<T, math::Remainder>;
      default:
        return MathFunction<T>(opcode);
    }
  }
};

// Complex numbers are ordered by their real parts, then by their imaginary parts.
template <typename T>
struct ComplexOps {
  using C = Complex<T>;

  static T Abs(C z) { return math::Abs(z); }
  static T Real(C z) { return z.re; }
  static T Imag(C z) { return z.im; }
  static C Negate(C z) { return {-z.re, -z.im}; }
  static C Add(C a, C b) { return {a.re + b.re, a.im + b.im}; }
  static C Subtract(C a, C b) { return {a.re - b.re, a.im - b.im}; }
  static C Choose(uint32_t pred, C on_true, C on_false) { return pred != 0 ? on_true : on_false; }

  static bool Less(C a, C b) { return a.re == b.re ? a.im < b.im : a.re < b.re; }
  static bool HasNan(C z) { return z.re != z.re || z.im != z.im; }
  static C Maximum(C a, C b) { return !HasNan(a) && (HasNan(b) || Less(a, b)) ? b : a; }
  static C Minimum(C a, C b) { return !HasNan(a) && (HasNan(b) || Less(b, a)) ? b : a; }
  static uint32_t Compare(C a, C b, const TileOp& op) {
    const bool equal = a.re == b.re && a.im == b.im;
    return Holds(static_cast<Comparison>(op.immediate[0]), Less(a, b), equal, Less(b, a));
  }

  static TileFunction Select(Opcode opcode) {
    switch (opcode) {
      case Opcode::kAbs:
        return Map<Abs>;
      case Opcode::kAdd:
        return Map<Add>;
      case Opcode::kCompare:
        return Map<Compare>;
      case Opcode::kDivide:
        return kBinary<C, math::Divide>;
      case Opcode::kImag:
        return Map<Imag>;
      case Opcode::kMaximum:
        return Map<Maximum>;
      case Opcode::kMinimum:
        return Map<Minimum>;
      case Opcode::kMultiply:
        return kBinary<C, math::Multiply>;
      case Opcode::kNegate:
        return Map<Negate>;
      case Opcode::kReal:
        return Map<Real>;
      case Opcode::kSelect:
        return Map<Choose>;
      case Opcode::kSign:
        return kUnary<C, math::Sign>;
      case Opcode::kSubtract:
        return Map<Subtract>;
      default:
        return MathFunction<C>(opcode);
    }
  }
};

// A limit that the element type already meets has no effect, even on its subnormals.
uint8_t PrecisionLimit(int64_t wanted, int own) {
  return wanted >= 0 && wanted < own ? static_cast<uint8_t>(wanted) : UINT8_MAX;
}

TileOp FloatOp(const ElementwiseSpec& spec, TileFunction function) {
  const ElementTypeInfo& info = Info(spec.type);
  return {.function = function,
          .immediate = {PrecisionLimit(spec.exponent_bits, info.exponent_bits),
                        PrecisionLimit(spec.mantissa_bits, info.mantissa_bits)}};
}

}  // namespace

TileOp F32Op(const ElementwiseSpec& spec) {
  return FloatOp(spec, RealOps<float>::Select(spec.opcode));
}

TileOp F64Op(const ElementwiseSpec& spec) {
  return FloatOp(spec, RealOps<double>::Select(spec.opcode));
}

TileOp ComplexOp(const ElementwiseSpec& spec) {
  return {.function = spec.type == ElementType::kC128 ? ComplexOps<double>::Select(spec.opcode)
                                                      : ComplexOps<float>::Select(spec.opcode),
          .immediate = {static_cast<uint8_t>(spec.direction)}};
}

}  // namespace picohlo::scalar
