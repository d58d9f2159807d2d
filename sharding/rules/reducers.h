// Which reducers may be applied in another order than one element after another.
#ifndef PICOHLO_SHARDING_RULES_REDUCERS_H_
#define PICOHLO_SHARDING_RULES_REDUCERS_H_

#include <cstdint>

#include "hlo/ir/computation.h"

namespace picohlo::spmd {

enum class Regrouping : uint8_t {
  kNone,
  // It picks one of its two sides by comparing them, as argmax does. A tie may go to the earlier.
  kInOrder,
  // Each result is one sum, product, extreme or bitwise op of its two values.
  kAnyOrder,
};

Regrouping RegroupingOf(const Computation& reducer);

// Whether one result is the sum of its own two values, which are floats or complex numbers.
bool AddsFloats(const Computation& reducer, int result);

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_RULES_REDUCERS_H_
