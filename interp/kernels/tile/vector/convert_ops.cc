// Conversions among the common types, and between how they are stored and computed.
#include <cstddef>
#include <cstdint>

#include "interp/kernels/tile/vector/loop.h"
#include "interp/kernels/tile/vector/ports.h"
#include "interp/kernels/tile/vector/vector_ops.h"
#include "interp/simd/vec_float.h"

namespace picohlo::PICOHLO_ISA {
namespace {

using WordPort = Port<uint32_t>;
using F32Port = Port<float>;

PICOHLO_INLINE VecU32 WrapUnsigned(VecU32 x, uint32_t bits) {
  return x & (~uint32_t{0} >> (32 - bits));
}

PICOHLO_INLINE VecU32 WrapSigned(VecU32 x, uint32_t bits) {
  return BitCast<uint32_t>(BitCast<int32_t>(x << (32 - bits)) >> static_cast<int32_t>(32 - bits));
}

PICOHLO_INLINE VecU32 IntegerToPred(VecU32 x) { return Min(x, VecU32::Splat(1)); }
PICOHLO_INLINE VecU32 FloatToPred(VecF32 x) { return ToPred(x != 0); }

template <typename From>
PICOHLO_INLINE VecF32 ToF32(Vec<From> x) {
  return Convert<float>(x);
}

// Float to integer saturates, and NaN becomes 0.
PICOHLO_INLINE VecS32 Truncate(VecF32 x, float low, float high) {
  const VecF32 bounded = AtMost(AtLeast(x, VecF32::Splat(low)), VecF32::Splat(high));
  // NOLINTNEXTLINE(misc-redundant-expression)
  return Convert<int32_t>(BitCast<float>(BitCast<int32_t>(bounded) & (x == x)));
}

PICOHLO_INLINE VecS32 F32ToS32(VecF32 x) {
  // The last float below 2^31 is 127 short of the largest s32.
  return Truncate(x, -0x1p31f, 0x1.fffffep30f) | ((x >= 0x1p31f) & 127);
}

PICOHLO_INLINE VecS32 F32ToNarrowSigned(VecF32 x, uint32_t bits) {
  const auto limit = static_cast<float>(int32_t{1} << (bits - 1));
  return Truncate(x, -limit, limit - 1);
}

PICOHLO_INLINE VecS32 F32ToNarrowUnsigned(VecF32 x, uint32_t bits) {
  return Truncate(x, 0, static_cast<float>((int32_t{1} << bits) - 1));
}

PICOHLO_INLINE VecU32 WidenBf16(VecU32 x) { return x << 16; }
PICOHLO_INLINE VecU32 NarrowBf16(VecU32 x) { return x >> 16; }

template <typename In>
TileFunction Wrap(ElementType type) {
  if (IsSigned(type)) return kMapThrough<WrapSigned, WordPort, In>;
  if (IsUnsigned(type)) return kMapThrough<WrapUnsigned, WordPort, In>;
  return nullptr;
}

TileFunction FromF32(ElementType to) {
  switch (to) {
    case ElementType::kPred:
      return kMap<FloatToPred>;
    case ElementType::kS32:
      return kMap<F32ToS32>;
    case ElementType::kBf16:
      return kMap<RoundToBf16>;
    case ElementType::kF16:
      return kMap<RoundToF16>;
    case ElementType::kF32:
      return kMap<Identity<uint32_t>>;
    case ElementType::kF64:
      return kMapThrough<Identity<double>, Port<double>, F32AsF64Port>;
    default:
      break;
  }
  if (!IsInteger(to) || BitWidth(to) > 16) return nullptr;
  return IsSigned(to) ? kMapThrough<F32ToNarrowSigned, Port<int32_t>, F32Port>
                      : kMapThrough<F32ToNarrowUnsigned, Port<int32_t>, F32Port>;
}

PICOHLO_INLINE VecF32 NarrowIntegerToBf16(VecS32 x) { return RoundToBf16(ToF32(x)); }
PICOHLO_INLINE VecF32 NarrowIntegerToF16(VecS32 x) { return RoundToF16(ToF32(x)); }

// `from` is pred or an integer of up to 32 bits.
TileFunction FromWord(ElementType from, ElementType to) {
  const bool exact_in_f32 = BitWidth(from) <= 16;
  switch (to) {
    case ElementType::kPred:
      return kMap<IntegerToPred>;
    case ElementType::kS32:
    case ElementType::kU32:
      return kMap<Identity<uint32_t>>;
    case ElementType::kS64:
    case ElementType::kU64:
      return IsSigned(from) ? kMapThrough<Identity<int64_t>, Port<int64_t>, Port<int32_t, int64_t>>
                            : nullptr;
    case ElementType::kBf16:
      return exact_in_f32 ? kMap<NarrowIntegerToBf16> : nullptr;
    case ElementType::kF16:
      return exact_in_f32 ? kMap<NarrowIntegerToF16> : nullptr;
    case ElementType::kF32:
      return from == ElementType::kU32 ? kMap<ToF32<uint32_t>> : kMap<ToF32<int32_t>>;
    default:
      return Wrap<WordPort>(to);
  }
}

TileFunction ConvertFunction(ElementType from, ElementType to) {
  if (from == ElementType::kF64 && to == ElementType::kF32) {
    return kMapThrough<Identity<double>, F32AsF64Port, Port<double>>;
  }
  if (BitWidth(from) > 32) return nullptr;
  return IsFloat(from) ? FromF32(to) : FromWord(from, to);
}

TileFunction WidenFunction(ElementType type) {
  if (type == ElementType::kPred) return kMapThrough<IntegerToPred, WordPort, BytePort>;
  if (type == ElementType::kBf16) return kMapThrough<WidenBf16, WordPort, HalfwordPort>;
  if (type == ElementType::kF16) return kMapThrough<Identity<float>, F32Port, F16Port>;
  return BitWidth(type) <= 8 ? Wrap<BytePort>(type) : Wrap<HalfwordPort>(type);
}

TileFunction NarrowFunction(ElementType type) {
  if (type == ElementType::kBf16) return kMapThrough<NarrowBf16, HalfwordPort, WordPort>;
  if (type == ElementType::kF16) return kMapThrough<Identity<float>, F16Port, F32Port>;
  if (IsFloat(type)) return nullptr;
  return BitWidth(type) <= 8 ? kMapThrough<WrapUnsigned, BytePort, WordPort>
                             : kMapThrough<WrapUnsigned, HalfwordPort, WordPort>;
}

}  // namespace

TileFunction VectorConvert(TileVariant variant) {
  if (variant.code == TileCode::kWiden) return WidenFunction(variant.type);
  if (variant.code == TileCode::kNarrow) return NarrowFunction(variant.type);
  return ConvertFunction(variant.type, variant.result);
}

}  // namespace picohlo::PICOHLO_ISA
