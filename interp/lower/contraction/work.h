#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_WORK_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_WORK_H_

#include <cstdint>

namespace picohlo {

// The multiply-adds of `sums` sums of `terms` terms, capped so that twice as many still fit.
constexpr int64_t MultiplyAdds(int64_t sums, int64_t terms) {
  constexpr int64_t kMost = int64_t{1} << 61;
  return terms != 0 && sums > kMost / terms ? kMost : sums * terms;
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_WORK_H_
