#ifndef PICOHLO_SHARDING_PASSES_H_
#define PICOHLO_SHARDING_PASSES_H_

#include "sharding/annotations.h"
#include "sharding/partition/partitioner.h"
#include "sharding/propagation/propagation.h"
#include "sharding/shardy/shardy.h"

namespace picohlo {

// Every pass over shardings, sorted by name.
inline constexpr Pass kShardingPasses[] = {
    kAnchorShardings, kImportShardy, kPartitioner, kShardingPropagation, kRemoveShardings,
};

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_PASSES_H_
