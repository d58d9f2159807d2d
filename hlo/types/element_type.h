// The element types, and how each is stored.
#ifndef PICOHLO_HLO_TYPES_ELEMENT_TYPE_H_
#define PICOHLO_HLO_TYPES_ELEMENT_TYPE_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/text_writer.h"

namespace picohlo {

// Enumerator, spelling, kind, bits; for floats also exponent bits, mantissa bits, bias and
// encoding. An element narrower than a byte takes a whole one: its bits are the low ones, the rest
// are zero.
#define PICOHLO_ELEMENT_TYPES(V)                                         \
  V(kInvalid, "invalid", kNone, 0, 0, 0, 0, kIeee)                       \
  V(kPred, "pred", kPred, 8, 0, 0, 0, kIeee)                             \
  V(kS2, "s2", kSigned, 2, 0, 0, 0, kIeee)                               \
  V(kS4, "s4", kSigned, 4, 0, 0, 0, kIeee)                               \
  V(kS8, "s8", kSigned, 8, 0, 0, 0, kIeee)                               \
  V(kS16, "s16", kSigned, 16, 0, 0, 0, kIeee)                            \
  V(kS32, "s32", kSigned, 32, 0, 0, 0, kIeee)                            \
  V(kS64, "s64", kSigned, 64, 0, 0, 0, kIeee)                            \
  V(kU2, "u2", kUnsigned, 2, 0, 0, 0, kIeee)                             \
  V(kU4, "u4", kUnsigned, 4, 0, 0, 0, kIeee)                             \
  V(kU8, "u8", kUnsigned, 8, 0, 0, 0, kIeee)                             \
  V(kU16, "u16", kUnsigned, 16, 0, 0, 0, kIeee)                          \
  V(kU32, "u32", kUnsigned, 32, 0, 0, 0, kIeee)                          \
  V(kU64, "u64", kUnsigned, 64, 0, 0, 0, kIeee)                          \
  V(kF4E2M1Fn, "f4e2m1fn", kFloat, 4, 2, 1, 1, kFiniteOnly)              \
  V(kF6E2M3Fn, "f6e2m3fn", kFloat, 6, 2, 3, 1, kFiniteOnly)              \
  V(kF6E3M2Fn, "f6e3m2fn", kFloat, 6, 3, 2, 3, kFiniteOnly)              \
  V(kF8E3M4, "f8e3m4", kFloat, 8, 3, 4, 3, kIeee)                        \
  V(kF8E4M3, "f8e4m3", kFloat, 8, 4, 3, 7, kIeee)                        \
  V(kF8E4M3Fn, "f8e4m3fn", kFloat, 8, 4, 3, 7, kAllOnesNan)              \
  V(kF8E4M3Fnuz, "f8e4m3fnuz", kFloat, 8, 4, 3, 8, kMinusZeroNan)        \
  V(kF8E4M3B11Fnuz, "f8e4m3b11fnuz", kFloat, 8, 4, 3, 11, kMinusZeroNan) \
  V(kF8E5M2, "f8e5m2", kFloat, 8, 5, 2, 15, kIeee)                       \
  V(kF8E5M2Fnuz, "f8e5m2fnuz", kFloat, 8, 5, 2, 16, kMinusZeroNan)       \
  V(kF8E8M0Fnu, "f8e8m0fnu", kFloat, 8, 8, 0, 127, kPowerOfTwo)          \
  V(kF16, "f16", kFloat, 16, 5, 10, 15, kIeee)                           \
  V(kBf16, "bf16", kFloat, 16, 8, 7, 127, kIeee)                         \
  V(kF32, "f32", kFloat, 32, 8, 23, 127, kIeee)                          \
  V(kF64, "f64", kFloat, 64, 11, 52, 1023, kIeee)                        \
  V(kC64, "c64", kComplex, 64, 0, 0, 0, kIeee)                           \
  V(kC128, "c128", kComplex, 128, 0, 0, 0, kIeee)                        \
  V(kToken, "token", kNone, 0, 0, 0, 0, kIeee)                           \
  V(kTuple, "tuple", kNone, 0, 0, 0, 0, kIeee)

enum class ElementType : uint8_t {
#define PICOHLO_ENUMERATOR(enumerator, ...) enumerator,
  PICOHLO_ELEMENT_TYPES(PICOHLO_ENUMERATOR)
#undef PICOHLO_ENUMERATOR
};

inline constexpr int kElementTypeCount = static_cast<int>(ElementType::kTuple) + 1;

// One bit each, so that a set of kinds is a mask.
enum class TypeKind : uint8_t {
  kNone = 0,
  kPred = 1,
  kSigned = 2,
  kUnsigned = 4,
  kFloat = 8,
  kComplex = 16,
};

// Which codes of a float type are not finite.
enum class FloatEncoding : uint8_t {
  kIeee,
  kAllOnesNan,    // No infinity.
  kMinusZeroNan,  // No infinity and no -0.
  kFiniteOnly,
  kPowerOfTwo,  // No sign, zero or infinity; all ones is NaN.
};

struct ElementTypeInfo {
  const char* name;
  TypeKind kind;
  uint8_t bits;
  uint8_t exponent_bits;
  uint8_t mantissa_bits;
  int16_t bias;
  FloatEncoding encoding;
};

extern const ElementTypeInfo kElementTypeInfo[kElementTypeCount];

inline const ElementTypeInfo& Info(ElementType type) {
  return kElementTypeInfo[static_cast<int>(type)];
}
inline std::string_view Name(ElementType type) { return Info(type).name; }
inline int BitWidth(ElementType type) { return Info(type).bits; }
inline int ByteWidth(ElementType type) { return (Info(type).bits + 7) / 8; }
inline bool IsSigned(ElementType type) { return Info(type).kind == TypeKind::kSigned; }
inline bool IsUnsigned(ElementType type) { return Info(type).kind == TypeKind::kUnsigned; }
inline bool IsInteger(ElementType type) { return IsSigned(type) || IsUnsigned(type); }
inline bool IsFloat(ElementType type) { return Info(type).kind == TypeKind::kFloat; }
inline bool IsHalf(ElementType type) {
  return type == ElementType::kF16 || type == ElementType::kBf16;
}
inline bool IsComplex(ElementType type) { return Info(type).kind == TypeKind::kComplex; }

// The type of a complex number's parts; any other type is its own.
constexpr ElementType RealType(ElementType type) {
  if (type == ElementType::kC64) return ElementType::kF32;
  return type == ElementType::kC128 ? ElementType::kF64 : type;
}

// The type in which arithmetic on `type` is done: s32, u32, s64, u64, f32, f64, c64 or c128.
// That of pred is u32, holding 0 or 1.
ElementType ComputeType(ElementType type);

// kInvalid for an unknown name.
ElementType ElementTypeNamed(std::string_view name);

void AppendTo(TextWriter& out, ElementType type);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TYPES_ELEMENT_TYPE_H_
