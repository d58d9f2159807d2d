// Stable sorting of the lines of dense arrays seen as [outer, length, inner]. Each line's positions
// are merge-sorted, then its elements moved once. A comparator that is not an order gives some
// permutation of each line.
#ifndef PICOHLO_INTERP_KERNELS_SORTING_SORT_H_
#define PICOHLO_INTERP_KERNELS_SORTING_SORT_H_

#include <cstdint>

#include "hlo/base/list.h"
#include "interp/kernels/sorting/order_keys.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct SortArray {
  int width = 0;
  Address input;
  Address result;
};

struct SortParams {
  // The u64s that each task needs.
  int64_t scratch_words() const {
    return (keys.empty() || key_fits_beside_position() ? 2 : 3) * length;
  }
  bool key_fits_beside_position() const {
    return keys.size() == 1 && BitWidth(keys[0].order.type) <= 32 && length <= UINT32_MAX &&
           keys[0].order.floats != FloatOrder::kPartial;
  }

  int64_t outer = 0;
  int64_t length = 0;
  int64_t inner = 0;
  List<SortArray> arrays;
  int tasks = 1;
  Address scratch;
  // With a size, which is an s32, only so many elements of each line are sorted. The rest stay
  // where they are, or go unwritten if nothing needs them.
  bool has_size = false;
  bool keeps_rest = false;
  Address size;

  // For RunSortByKey(), the most significant first.
  List<SortKey> keys;
  // For RunSortByCall().
  Callee comparator;
};

void RunSortByKey(const SortParams& params, Frame& frame);
void RunSortByCall(const SortParams& params, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_SORTING_SORT_H_
