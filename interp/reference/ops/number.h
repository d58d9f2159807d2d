// Elements as the numbers that arithmetic is done on.
#ifndef PICOHLO_INTERP_REFERENCE_OPS_NUMBER_H_
#define PICOHLO_INTERP_REFERENCE_OPS_NUMBER_H_

#include <cstdint>
#include <cstring>

#include "hlo/types/element.h"
#include "interp/math/scalar.h"

namespace picohlo::reference {

// An element whose type is stored as a T.
template <typename T>
T Load(const void* element) {
  T value;
  std::memcpy(&value, element, sizeof(value));
  return value;
}

template <typename T>
void Store(T value, void* element) {
  std::memcpy(element, &value, sizeof(value));
}

// A float or a complex number, exactly.
math::C128 LoadComplex(ElementType type, const void* element);
// Rounds. A float type takes the real part.
void StoreComplex(ElementType type, math::C128 value, void* element);

// HLO's convert.
void ConvertElement(ElementType from, const void* element, ElementType to, void* result);

// Orders the values of any type but a complex one: -NaN < -inf < -0 < +0 < +inf < +NaN.
uint64_t TotalOrderKey(ElementType type, const void* element);

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_OPS_NUMBER_H_
