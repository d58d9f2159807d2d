// Recognises the comparators that need not be called.
#ifndef PICOHLO_INTERP_LOWER_SORTING_COMPARATORS_H_
#define PICOHLO_INTERP_LOWER_SORTING_COMPARATORS_H_

#include "hlo/ir/computation.h"
#include "interp/kernels/sorting/order_keys.h"

namespace picohlo {

using SortKeys = InlineVector<SortKey, 8>;

// The keys that a comparator orders by, the most significant first; none if it is not understood.
// A key is `<` or `>` on the elements of one array, as they are or in JAX's canonical form for
// floats. Several are joined as `a < b or (a == b and ...)`.
SortKeys MatchSortKeys(const Computation& comparator);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_SORTING_COMPARATORS_H_
