// What a partitioned module costs each partition.
#ifndef PICOHLO_SHARDING_COST_COST_H_
#define PICOHLO_SHARDING_COST_COST_H_

#include <cstdint>

#include "hlo/base/status.h"
#include "hlo/ir/module.h"

namespace picohlo {

// A loop's body counts once, and so does each branch. Counts stop at the largest int64_t.
struct PartitionCost {
  // The sum of the collectives' result sizes.
  int64_t collective_bytes = 0;
  // 2 for a multiply-add, and 1 for an elementwise result or a reduced element. Index arithmetic
  // and masks count too.
  int64_t flops = 0;
  // Of this partition's shards, padding included.
  int64_t weight_bytes = 0;
};

// Counted as above, without those of what it runs.
int64_t FlopsOf(const Instruction& op);

// For a module whose weights are not bound yet: the first `weight_count` arrays of its parameters.
StatusOr<PartitionCost> CostOf(const Module& module, int weight_count);

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_COST_COST_H_
