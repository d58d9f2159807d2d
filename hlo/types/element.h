// Reading and writing one element of any type. Addresses need no alignment.
#ifndef PICOHLO_HLO_TYPES_ELEMENT_H_
#define PICOHLO_HLO_TYPES_ELEMENT_H_

#include <cstdint>

#include "hlo/types/element_type.h"

namespace picohlo {

// The raw bits of an element that is not c128, zero-extended. Storing drops those that do not fit.
uint64_t LoadBits(ElementType type, const void* element);
void StoreBits(ElementType type, uint64_t bits, void* element);

// A pred or an integer. A u64 above INT64_MAX comes out negative.
int64_t LoadInteger(ElementType type, const void* element);
// An integer that is to be clamped or range-checked: a u64 above INT64_MAX comes out as INT64_MAX.
int64_t LoadIndex(ElementType type, const void* element);

// The exact value of a code of a float type.
double DecodeFloat(ElementType type, uint64_t bits);
// The nearest code, ties to even. What is too large becomes infinity; in a type with none, NaN; in
// a type with neither, the largest value. In a type with no NaN, a NaN becomes a zero.
uint64_t EncodeFloat(ElementType type, double value);

// A pred, integer or float, or the real part of a complex number.
double LoadAsDouble(ElementType type, const void* element);
// Rounds to a float type, or makes a complex number with no imaginary part. For pred and integers
// the value is a whole number within int64_t, and wraps.
void StoreDouble(ElementType type, double value, void* element);

// The least and the greatest value of a type that is not complex: infinities where it has them.
uint64_t LowestBits(ElementType type);
uint64_t HighestBits(ElementType type);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TYPES_ELEMENT_H_
