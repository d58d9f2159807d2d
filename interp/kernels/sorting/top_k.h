#ifndef PICOHLO_INTERP_KERNELS_SORTING_TOP_K_H_
#define PICOHLO_INTERP_KERNELS_SORTING_TOP_K_H_

#include <cstdint>

#include "interp/kernels/sorting/order_keys.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct TopKEntry {
  uint64_t key;
  int64_t position;
};

struct TopKParams {
  int64_t rows = 0;
  int64_t length = 0;
  // It is from 1 to `length`.
  int64_t k = 0;
  KeyOrder order;
  int tasks = 1;
  Address input;
  Address values;
  Address positions;
  // It has `k` entries for each task.
  Address scratch;
};

// Gives the first `k` of each row in `order`, and their s32 positions. Ties keep their order.
extern const StepKernel<TopKParams> kTopKKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_SORTING_TOP_K_H_
