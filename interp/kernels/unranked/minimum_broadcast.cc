#include "interp/kernels/unranked/minimum_broadcast.h"

namespace picohlo {

MinimumBroadcast::MinimumBroadcast(List<Dims> operands, Dims result) {
  for (int dim = 0; dim < result.size(); ++dim) {
    if (result[dim] == 1) continue;
    uint32_t mask = 0;
    for (int i = 0; i < operands.size(); ++i) {
      const int own = dim - (result.size() - operands[i].size());
      if (own < 0 || operands[i][own] == 1) mask |= uint32_t{1} << i;
    }
    if (!stretched.empty() && stretched.back() == mask) {
      extents.back() *= result[dim];
    } else {
      extents.push_back(result[dim]);
      stretched.push_back(mask);
    }
  }
}

}  // namespace picohlo
