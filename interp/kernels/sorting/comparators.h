// Recognises the comparators that need not be called.
#ifndef PICOHLO_INTERP_KERNELS_SORTING_COMPARATORS_H_
#define PICOHLO_INTERP_KERNELS_SORTING_COMPARATORS_H_

#include <optional>

#include "hlo/ir/computation.h"
#include "interp/kernels/sorting/order_keys.h"

namespace picohlo {

struct SortKey {
  int operand = 0;
  KeyOrder order;
};

// For `<` or `>` on the elements of one operand, as they are or in JAX's canonical form for floats.
std::optional<SortKey> MatchSortKey(const Computation& comparator);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_SORTING_COMPARATORS_H_
