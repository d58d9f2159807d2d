#include "hlo/types/element.h"

#include <bit>
#include <cstring>
#include <limits>

namespace picohlo {
namespace {

static_assert(std::endian::native == std::endian::little, "elements are read as little-endian");

constexpr int kDoubleMantissaBits = 52;
constexpr int kDoubleBias = 1023;

uint64_t LowMask(int bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + kDoubleBias)
                               << kDoubleMantissaBits);
}

uint64_t SignBit(const ElementTypeInfo& info) {
  return info.encoding == FloatEncoding::kPowerOfTwo ? 0 : uint64_t{1} << (info.bits - 1);
}

uint64_t LargestFiniteCode(const ElementTypeInfo& info) {
  const uint64_t all_ones = LowMask(info.exponent_bits + info.mantissa_bits);
  switch (info.encoding) {
    case FloatEncoding::kIeee:
      return all_ones - (uint64_t{1} << info.mantissa_bits);
    case FloatEncoding::kAllOnesNan:
    case FloatEncoding::kPowerOfTwo:
      return all_ones - 1;
    default:
      return all_ones;
  }
}

uint64_t NanCode(const ElementTypeInfo& info, uint64_t sign) {
  const uint64_t beyond_finite = LargestFiniteCode(info) + 1;
  switch (info.encoding) {
    case FloatEncoding::kIeee:
      return sign | beyond_finite | uint64_t{1} << (info.mantissa_bits - 1);
    case FloatEncoding::kMinusZeroNan:
      return SignBit(info);
    case FloatEncoding::kFiniteOnly:
      return SignBit(info);  // Whatever its sign, which platforms choose differently.
    default:
      return sign | beyond_finite;
  }
}

// The code of |value|, as if the exponent had no upper limit.
uint64_t RoundMagnitude(const ElementTypeInfo& info, uint64_t double_bits) {
  const int exponent = static_cast<int>(double_bits >> kDoubleMantissaBits & 0x7ff) - kDoubleBias;
  const uint64_t significand =
      (double_bits & LowMask(kDoubleMantissaBits)) | uint64_t{1} << kDoubleMantissaBits;
  const int biased = exponent + info.bias;
  if (info.encoding == FloatEncoding::kPowerOfTwo) {
    return biased < 0 ? 0 : biased + (significand >> (kDoubleMantissaBits - 1) & 1);
  }
  const int dropped = kDoubleMantissaBits - info.mantissa_bits + (biased < 1 ? 1 - biased : 0);
  if (dropped > kDoubleMantissaBits + 1) return 0;
  const uint64_t odd = significand >> dropped & 1;
  const uint64_t rounded = (significand + LowMask(dropped - 1) + odd) >> dropped;
  // The leading 1 of `rounded` carries into the exponent.
  return biased < 1 ? rounded : (static_cast<uint64_t>(biased - 1) << info.mantissa_bits) + rounded;
}

}  // namespace

uint64_t LoadBits(ElementType type, const void* element) {
  const auto load = [element](auto bits) {
    std::memcpy(&bits, element, sizeof(bits));
    return static_cast<uint64_t>(bits);
  };
  switch (ByteWidth(type)) {
    case 1:
      return load(uint8_t{}) & LowMask(BitWidth(type));
    case 2:
      return load(uint16_t{});
    case 4:
      return load(uint32_t{});
    default:
      return load(uint64_t{});
  }
}

void StoreBits(ElementType type, uint64_t bits, void* element) {
  const auto store = [element](auto narrow) { std::memcpy(element, &narrow, sizeof(narrow)); };
  switch (ByteWidth(type)) {
    case 1:
      return store(static_cast<uint8_t>(bits & LowMask(BitWidth(type))));
    case 2:
      return store(static_cast<uint16_t>(bits));
    case 4:
      return store(static_cast<uint32_t>(bits));
    default:
      return store(bits);
  }
}

int64_t LoadInteger(ElementType type, const void* element) {
  const uint64_t bits = LoadBits(type, element);
  if (type == ElementType::kPred) return bits != 0 ? 1 : 0;
  const int unused = IsSigned(type) ? 64 - BitWidth(type) : 0;
  return static_cast<int64_t>(bits << unused) >> unused;
}

int64_t LoadIndex(ElementType type, const void* element) {
  const int64_t value = LoadInteger(type, element);
  return value < 0 && type == ElementType::kU64 ? INT64_MAX : value;
}

double DecodeFloat(ElementType type, uint64_t bits) {
  if (type == ElementType::kF64) return std::bit_cast<double>(bits);
  if (type == ElementType::kF32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  const ElementTypeInfo& info = Info(type);
  const uint64_t code = bits & LowMask(info.exponent_bits + info.mantissa_bits);
  const bool negative = (bits & SignBit(info)) != 0;
  const int exponent = static_cast<int>(code >> info.mantissa_bits);
  const uint64_t mantissa = code & LowMask(info.mantissa_bits);
  double magnitude = std::numeric_limits<double>::quiet_NaN();
  if (info.encoding == FloatEncoding::kMinusZeroNan && negative && code == 0) {
    // NaN.
  } else if (code > LargestFiniteCode(info)) {
    if (info.encoding == FloatEncoding::kIeee && mantissa == 0) {
      magnitude = std::numeric_limits<double>::infinity();
    }
  } else if (exponent == 0 && info.encoding != FloatEncoding::kPowerOfTwo) {
    magnitude = static_cast<double>(mantissa) * PowerOfTwo(1 - info.bias - info.mantissa_bits);
  } else {
    magnitude = static_cast<double>(mantissa | uint64_t{1} << info.mantissa_bits) *
                PowerOfTwo(exponent - info.bias - info.mantissa_bits);
  }
  return negative ? -magnitude : magnitude;
}

uint64_t EncodeFloat(ElementType type, double value) {
  const auto double_bits = std::bit_cast<uint64_t>(value);
  if (type == ElementType::kF64) return double_bits;
  if (type == ElementType::kF32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  const ElementTypeInfo& info = Info(type);
  const uint64_t sign = double_bits >> 63 != 0 ? SignBit(info) : 0;
  if (value != value || (info.encoding == FloatEncoding::kPowerOfTwo && value <= 0)) {
    return NanCode(info, sign);
  }
  const uint64_t code = RoundMagnitude(info, double_bits);
  const uint64_t largest = LargestFiniteCode(info);
  if (code > largest) {
    if (info.encoding == FloatEncoding::kIeee) return sign | (largest + 1);
    return info.encoding == FloatEncoding::kFiniteOnly ? sign | largest : NanCode(info, sign);
  }
  return code == 0 && info.encoding == FloatEncoding::kMinusZeroNan ? 0 : sign | code;
}

double LoadAsDouble(ElementType type, const void* element) {
  type = RealType(type);
  if (IsFloat(type)) return DecodeFloat(type, LoadBits(type, element));
  if (type == ElementType::kU64) return static_cast<double>(LoadBits(type, element));
  return static_cast<double>(LoadInteger(type, element));
}

void StoreDouble(ElementType type, double value, void* element) {
  if (IsComplex(type)) {
    std::memset(element, 0, ByteWidth(type));
    type = RealType(type);
  }
  if (type == ElementType::kPred) value = value != 0 ? 1 : 0;
  const uint64_t bits =
      IsFloat(type) ? EncodeFloat(type, value) : static_cast<uint64_t>(static_cast<int64_t>(value));
  StoreBits(type, bits, element);
}

uint64_t HighestBits(ElementType type) {
  const ElementTypeInfo& info = Info(type);
  if (type == ElementType::kPred) return 1;
  if (IsInteger(type)) return LowMask(info.bits - (IsSigned(type) ? 1 : 0));
  return LargestFiniteCode(info) + (info.encoding == FloatEncoding::kIeee ? 1 : 0);
}

uint64_t LowestBits(ElementType type) {
  if (IsSigned(type)) return HighestBits(type) + 1;
  const uint64_t sign = IsFloat(type) ? SignBit(Info(type)) : 0;
  return sign == 0 ? 0 : sign | HighestBits(type);
}

}  // namespace picohlo
