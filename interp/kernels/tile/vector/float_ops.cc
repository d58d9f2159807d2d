// Elementwise ops computed in f32 or f64.
#include <cstdint>
#include <limits>

#include "interp/kernels/tile/vector/lanewise.h"
#include "interp/kernels/tile/vector/loop.h"
#include "interp/kernels/tile/vector/vector_ops.h"
#include "interp/math/vector_math.h"
#include "interp/math/wide_math.h"
#include "interp/simd/vec_float.h"

namespace picohlo::PICOHLO_ISA {
namespace {

template <typename T>
PICOHLO_INLINE Vec<T> Abs(Vec<T> x) {
  return Magnitude(x);
}

// Zeros and NaN are their own sign.
template <typename T>
PICOHLO_INLINE Vec<T> Sign(Vec<T> x) {
  return Select(Magnitude(x) > 0, FlipSign(Vec<T>::Splat(1), x), x);
}

// Adding a whole half would round the float just below it up to 1.
template <typename T>
PICOHLO_INLINE Vec<T> RoundAwayFromZero(Vec<T> x) {
  constexpr T kJustBelowHalf = T{0.5} - std::numeric_limits<T>::epsilon() / 4;
  return FlipSign(Floor(Magnitude(x) + kJustBelowHalf), x);
}

template <typename T>
PICOHLO_INLINE Vec<UnsignedBits<T>> IsFinite(Vec<T> x) {
  return ToPred(Magnitude(x) < static_cast<T>(__builtin_inf()));
}

// An integer that rises as the float does, from -NaN to +NaN.
template <typename T>
PICOHLO_INLINE Vec<SignedBits<T>> TotalOrderKey(Vec<T> x) {
  using Bits = SignedBits<T>;
  const Vec<Bits> bits = BitCast<Bits>(x);
  return bits ^ ((bits < 0) & static_cast<Bits>(~kSignBit<T>));
}

template <typename T, auto kKey>
TileFunction Compare(Comparison direction) {
  using Family = Comparisons<T, kKey>;
  return IsEquality(direction) ? Family::Equality(direction) : Family::Ordering(direction);
}

template <typename T, Vec<T> (*kFunction)(Vec<T>)>
constexpr TileFunction kUnary = kMap<kFunction>;

// For the ops that models spend their time in.
template <typename T, auto kFunction>
constexpr TileFunction Arithmetic() {
  if constexpr (sizeof(T) == 4 && kVectorBytes > 0) {
    return Loop<kFunction, nullptr, Port<T>, Port<T>, Port<T>>::RunSpecialized;
  } else {
    return kMap<kFunction>;
  }
}

template <typename T>
TileFunction ExactOp(const ElementwiseSpec& spec) {
  switch (spec.opcode) {
    case Opcode::kAbs:
      return kMap<Abs<T>>;
    case Opcode::kAdd:
      return Arithmetic<T, Add<T>>();
    case Opcode::kCeil:
      return kUnary<T, Ceil>;
    case Opcode::kCompare:
      return spec.order == ComparisonOrder::kTotal ? Compare<T, TotalOrderKey<T>>(spec.direction)
                                                   : Compare<T, Identity<T>>(spec.direction);
    case Opcode::kDivide:
      return kMap<Divide<T>>;
    case Opcode::kFloor:
      return kUnary<T, Floor>;
    case Opcode::kIsFinite:
      return kMapThrough<IsFinite<T>, PredPort<T>, Port<T>>;
    case Opcode::kMaximum:
      return Arithmetic<T, Max<T>>();
    case Opcode::kMinimum:
      return kMap<Min<T>>;
    case Opcode::kMultiply:
      return Arithmetic<T, Multiply<T>>();
    case Opcode::kNegate:
      return kMap<Negate<T>>;
    case Opcode::kRoundNearestAfz:
      return kMap<RoundAwayFromZero<T>>;
    case Opcode::kRoundNearestEven:
      return kUnary<T, RoundToEven>;
    case Opcode::kRsqrt:
      return kMap<Rsqrt<T>>;
    case Opcode::kSelect:
      return kChoose<T>;
    case Opcode::kSign:
      return kMap<Sign<T>>;
    case Opcode::kSqrt:
      return kUnary<T, Sqrt>;
    case Opcode::kSubtract:
      return Arithmetic<T, Subtract<T>>();
    default:
      return nullptr;
  }
}

#define PICOHLO_MATH_CASE(Function) \
  case Opcode::k##Function:         \
    return Loop<Function<VecF32>, Function<Batch<float>>, Port<float>, Port<float>>::Run

TileFunction F32Math(const ElementwiseSpec& spec) {
  switch (spec.opcode) {
    PICOHLO_MATH_CASE(Cos);
    PICOHLO_MATH_CASE(Erf);
    PICOHLO_MATH_CASE(Erfc);
    PICOHLO_MATH_CASE(Exp);
    PICOHLO_MATH_CASE(Expm1);
    PICOHLO_MATH_CASE(Log);
    PICOHLO_MATH_CASE(Log1p);
    PICOHLO_MATH_CASE(Logistic);
    PICOHLO_MATH_CASE(Sin);
    PICOHLO_MATH_CASE(Tanh);
    case Opcode::kPower:
      return Loop<WidePower<VecF64>, WidePower<Batch<double>>, F32AsF64Port, F32AsF64Port,
                  F32AsF64Port>::Run;
    default:
      return nullptr;
  }
}

#undef PICOHLO_MATH_CASE

}  // namespace

TileOp VectorF32Op(const ElementwiseSpec& spec) { return {ExactOp<float>(spec)}; }
TileOp VectorF32Math(const ElementwiseSpec& spec) { return {F32Math(spec)}; }
TileOp VectorF64Op(const ElementwiseSpec& spec) { return {ExactOp<double>(spec)}; }
TileOp VectorSelect64() { return {kChoose<double>}; }

}  // namespace picohlo::PICOHLO_ISA
