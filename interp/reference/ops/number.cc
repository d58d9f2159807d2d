#include "interp/reference/ops/number.h"

#include <bit>

namespace picohlo::reference {
namespace {

constexpr uint64_t kTopBit = uint64_t{1} << 63;

// An integer as a double whose last bit tells that others were dropped, so that rounding it again,
// to a narrower float, gives what rounding the integer itself would.
double RoundToOdd(ElementType type, const void* element) {
  const int64_t value = LoadInteger(type, element);
  const bool negative = IsSigned(type) && value < 0;
  uint64_t magnitude = negative ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
  if (const int dropped = static_cast<int>(std::bit_width(magnitude)) - 53; dropped > 0) {
    const uint64_t low = (uint64_t{1} << dropped) - 1;
    if ((magnitude & low) != 0) magnitude = (magnitude & ~low) | (low + 1);
  }
  return negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

// Truncates, and saturates. NaN gives 0.
uint64_t FloatToInteger(double value, ElementType type) {
  if (value != value) return 0;
  const int value_bits = BitWidth(type) - (IsSigned(type) ? 1 : 0);
  const double limit = 2 * static_cast<double>(uint64_t{1} << (value_bits - 1));
  if (value >= limit) return HighestBits(type);
  if (value <= (IsSigned(type) ? -limit : 0)) return LowestBits(type);
  return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                   : static_cast<uint64_t>(value);
}

bool IsInexact(ElementType type) { return IsFloat(type) || IsComplex(type); }

}  // namespace

math::C128 LoadComplex(ElementType type, const void* element) {
  const ElementType part = RealType(type);
  const std::byte* imaginary = static_cast<const std::byte*>(element) + ByteWidth(part);
  return {LoadAsDouble(part, element), IsComplex(type) ? LoadAsDouble(part, imaginary) : 0.0};
}

void StoreComplex(ElementType type, math::C128 value, void* element) {
  const ElementType part = RealType(type);
  StoreDouble(part, value.re, element);
  if (IsComplex(type)) {
    StoreDouble(part, value.im, static_cast<std::byte*>(element) + ByteWidth(part));
  }
}

void ConvertElement(ElementType from, const void* element, ElementType to, void* result) {
  if (from == to) {
    std::memcpy(result, element, ByteWidth(to));
  } else if (to == ElementType::kPred) {
    StoreBits(to, LoadAsDouble(from, element) != 0 ? 1 : 0, result);
  } else if (IsInteger(to) && IsInexact(from)) {
    StoreBits(to, FloatToInteger(LoadAsDouble(from, element), to), result);
  } else if (IsInteger(to)) {
    StoreBits(to, LoadInteger(from, element), result);
  } else if (IsInexact(from)) {
    StoreComplex(to, LoadComplex(from, element), result);
  } else if (RealType(to) == ElementType::kF64) {
    StoreDouble(to, LoadAsDouble(from, element), result);
  } else {
    StoreDouble(to, RoundToOdd(from, element), result);
  }
}

uint64_t TotalOrderKey(ElementType type, const void* element) {
  if (!IsFloat(type)) {
    return static_cast<uint64_t>(LoadInteger(type, element)) ^ (IsSigned(type) ? kTopBit : 0);
  }
  const uint64_t bits = LoadBits(type, element) << (64 - BitWidth(type));
  if (Info(type).encoding == FloatEncoding::kPowerOfTwo) return bits;
  // The one NaN of such a type has the code of -0, and comes first as a -NaN does.
  if (Info(type).encoding == FloatEncoding::kMinusZeroNan && bits == kTopBit) return 0;
  return (bits & kTopBit) != 0 ? ~bits : bits | kTopBit;
}

}  // namespace picohlo::reference
