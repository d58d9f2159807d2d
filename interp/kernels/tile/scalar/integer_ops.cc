// Everything on 64-bit integers, and the 32-bit ops that have no SIMD instruction.
#include <bit>
#include <cstdint>
#include <type_traits>

#include "interp/kernels/tile/scalar/loop.h"
#include "interp/kernels/tile/scalar/ordering.h"
#include "interp/kernels/tile/scalar/scalar_ops.h"

namespace picohlo::scalar {
namespace {

template <typename T>
using Unsigned = std::make_unsigned_t<T>;

template <typename T>
T Negate(T x) {
  return static_cast<T>(0 - static_cast<Unsigned<T>>(x));
}

template <typename T>
T Abs(T x) {
  return x > 0 ? x : Negate(x);
}

template <typename T>
T Sign(T x) {
  if (x == 0) return 0;
  return x > 0 ? T{1} : static_cast<T>(-1);
}

template <typename T>
bool IsMinusOne(T x) {
  return std::is_signed_v<T> && x == static_cast<T>(-1);
}

// x / 0 has every bit set, and the least value divided by -1 is itself.
template <typename T>
T Divide(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  return IsMinusOne(b) ? Negate(a) : a / b;
}

template <typename T>
T Remainder(T a, T b) {
  if (b == 0) return a;
  return IsMinusOne(b) ? 0 : a % b;
}

template <typename T>
T Power(T base, T exponent) {
  if constexpr (std::is_signed_v<T>) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
  }
  Unsigned<T> result = 1;
  auto square = static_cast<Unsigned<T>>(base);
  for (auto rest = static_cast<Unsigned<T>>(exponent); rest != 0; rest >>= 1, square *= square) {
    if ((rest & 1) != 0) result *= square;
  }
  return static_cast<T>(result);
}

// The bits of the element's own type, whose width is the immediate, moved to the top.
template <typename U>
U OwnBitsAtTop(U x, const TileOp& op) {
  return x << (8 * sizeof(U) - op.immediate[0]);
}

template <typename U>
U Popcnt(U x, const TileOp& op) {
  return std::popcount(OwnBitsAtTop(x, op));
}

template <typename U>
U Clz(U x, const TileOp& op) {
  return x == 0 ? op.immediate[0] : std::countl_zero(OwnBitsAtTop(x, op));
}

template <typename T>
T Maximum(T a, T b) {
  return a < b ? b : a;
}

template <typename T>
T Minimum(T a, T b) {
  return b < a ? b : a;
}

template <typename T>
uint32_t Compare(T a, T b, const TileOp& op) {
  return Holds(static_cast<Comparison>(op.immediate[1]), a < b, a == b, b < a);
}

uint64_t Add(uint64_t a, uint64_t b) { return a + b; }
uint64_t Subtract(uint64_t a, uint64_t b) { return a - b; }
uint64_t Multiply(uint64_t a, uint64_t b) { return a * b; }
uint64_t And(uint64_t a, uint64_t b) { return a & b; }
uint64_t Or(uint64_t a, uint64_t b) { return a | b; }
uint64_t Xor(uint64_t a, uint64_t b) { return a ^ b; }
uint64_t Not(uint64_t x) { return ~x; }
uint64_t ShiftLeft(uint64_t x, uint64_t count) { return count < 64 ? x << count : 0; }
uint64_t ShiftRightLogical(uint64_t x, uint64_t count) { return count < 64 ? x >> count : 0; }
int64_t ShiftRightArithmetic(int64_t x, uint64_t count) { return x >> (count < 64 ? count : 63); }

template <typename T>
T Identity(T x) {
  return x;
}

template <typename T>
TileFunction OfAnyWidth(Opcode opcode) {
  switch (opcode) {
    case Opcode::kAbs:
      if constexpr (std::is_signed_v<T>) return Map<Abs<T>>;
      return Map<Identity<Unsigned<T>>>;
    case Opcode::kClz:
      return Map<Clz<Unsigned<T>>>;
    case Opcode::kDivide:
      return Map<Divide<T>>;
    case Opcode::kPopcnt:
      return Map<Popcnt<Unsigned<T>>>;
    case Opcode::kPower:
      return Map<Power<T>>;
    case Opcode::kRemainder:
      return Map<Remainder<T>>;
    case Opcode::kSign:
      return Map<Sign<T>>;
    default:
      return nullptr;
  }
}

template <typename T>
TileFunction Of64Bits(Opcode opcode) {
  switch (opcode) {
    case Opcode::kAdd:
      return Map<Add>;
    case Opcode::kAnd:
      return Map<And>;
    case Opcode::kCompare:
      return Map<Compare<T>>;
    case Opcode::kMaximum:
      return Map<Maximum<T>>;
    case Opcode::kMinimum:
      return Map<Minimum<T>>;
    case Opcode::kMultiply:
      return Map<Multiply>;
    case Opcode::kNegate:
      return Map<Negate<uint64_t>>;
    case Opcode::kNot:
      return Map<Not>;
    case Opcode::kOr:
      return Map<Or>;
    case Opcode::kShiftLeft:
      return Map<ShiftLeft>;
    case Opcode::kShiftRightArithmetic:
      return Map<ShiftRightArithmetic>;
    case Opcode::kShiftRightLogical:
      return Map<ShiftRightLogical>;
    case Opcode::kSubtract:
      return Map<Subtract>;
    case Opcode::kXor:
      return Map<Xor>;
    default:
      return OfAnyWidth<T>(opcode);
  }
}

template <typename T>
TileFunction Reduction(Opcode opcode) {
  switch (opcode) {
    case Opcode::kAdd:
      return Fold<Add>;
    case Opcode::kAnd:
      return Fold<And>;
    case Opcode::kMaximum:
      return Fold<Maximum<T>>;
    case Opcode::kMinimum:
      return Fold<Minimum<T>>;
    case Opcode::kMultiply:
      return Fold<Multiply>;
    case Opcode::kOr:
      return Fold<Or>;
    case Opcode::kXor:
      return Fold<Xor>;
    default:
      return nullptr;
  }
}

TileOp IntegerOp(const ElementwiseSpec& spec, TileFunction function) {
  return {.function = function,
          .immediate = {Info(spec.type).bits, static_cast<uint8_t>(spec.direction)}};
}

}  // namespace

TileOp Int32Op(const ElementwiseSpec& spec) {
  return IntegerOp(spec, IsSigned(spec.type) ? OfAnyWidth<int32_t>(spec.opcode)
                                             : OfAnyWidth<uint32_t>(spec.opcode));
}

TileOp Int64Op(const ElementwiseSpec& spec) {
  return IntegerOp(
      spec, IsSigned(spec.type) ? Of64Bits<int64_t>(spec.opcode) : Of64Bits<uint64_t>(spec.opcode));
}

TileOp RowReduce(Opcode opcode, ElementType type) {
  if (type == ElementType::kS64) return {Reduction<int64_t>(opcode)};
  return {type == ElementType::kU64 ? Reduction<uint64_t>(opcode) : nullptr};
}

}  // namespace picohlo::scalar
