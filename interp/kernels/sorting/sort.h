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
  Padding<4> padding;
  Address input;
  Address result;
};

struct SortParams {
  // The number of u64s that each task needs.
  int64_t scratch_words() const { return (keys.empty() || packs_key ? 2 : 3) * length; }

  int64_t outer = 0;
  int64_t length = 0;
  int64_t inner = 0;
  ImageList<SortArray> arrays;
  int tasks = 1;
  // There is one key, a total order of at most 32 bits, and it shares a u64 with its position.
  bool packs_key = false;
  // With a size, which is an s32, only so many elements of each line are sorted. The rest stay
  // where they are, or go unwritten if nothing needs them.
  bool has_size = false;
  bool keeps_rest = false;
  Padding<1> padding;
  Address size;
  Address scratch;

  // A sort has either keys, the most significant first, or a comparator to call.
  ImageList<SortKey> keys;
  Callee comparator;
};
extern const StepKernel<SortParams> kSortByKeyKernel;
extern const StepKernel<SortParams> kSortByCallKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_SORTING_SORT_H_
