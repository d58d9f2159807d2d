// How a long sum of floats is cut into blocks. Each block is summed from zero and then added to the
// total, so the error grows with the root of the length. The cuts depend on the length alone.
#ifndef PICOHLO_INTERP_MATH_SUM_ORDER_H_
#define PICOHLO_INTERP_MATH_SUM_ORDER_H_

#include <cstdint>

namespace picohlo {

// A sum of up to this many terms is one block.
inline constexpr int64_t kMaxSumRun = 512;

// The most terms that a block may have: a power of two, and no fewer than there are blocks.
constexpr int64_t SumBlockLength(int64_t terms) {
  int64_t length = kMaxSumRun;
  while (length < terms / length) length *= 2;
  return length;
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_MATH_SUM_ORDER_H_
