// The types in which sums are kept until they are rounded.
#ifndef PICOHLO_HLO_TYPES_ACCUMULATOR_H_
#define PICOHLO_HLO_TYPES_ACCUMULATOR_H_

#include <initializer_list>

#include "hlo/types/element_type.h"

namespace picohlo {

// A float type that is computed in f32.
inline bool IsNarrowFloat(ElementType type) { return IsFloat(type) && BitWidth(type) < 32; }

// The compute type in which a dot or convolution multiplies and adds. It narrows neither a float
// operand nor the result. Integers wrap, so for them the result's width is enough.
inline ElementType AccumulatorType(ElementType lhs, ElementType rhs, ElementType result) {
  using enum ElementType;
  bool is_inexact = false;
  bool is_wide = false;
  for (const ElementType type : {lhs, rhs, result}) {
    is_inexact |= IsFloat(RealType(type));
    is_wide |= RealType(type) == kF64;
  }
  if (!is_inexact) {
    return result != kPred || (lhs == kPred && rhs == kPred) ? ComputeType(result) : kS64;
  }
  for (const ElementType type : {lhs, rhs}) is_wide |= IsInteger(type) && BitWidth(type) >= 32;
  if (IsComplex(result)) return is_wide ? kC128 : kC64;
  return is_wide ? kF64 : kF32;
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_TYPES_ACCUMULATOR_H_
