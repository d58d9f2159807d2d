// Giving up tiles: afterwards the devices that held them are replicas, and each holds them all.
#ifndef PICOHLO_SHARDING_ALGEBRA_REPLICATION_H_
#define PICOHLO_SHARDING_ALGEBRA_REPLICATION_H_

#include "hlo/sharding/sharding.h"

namespace picohlo {

const Sharding* ReplicateOnDims(Arena& arena, const Sharding* sharding, Dims dims);

const Sharding* ReplicateOnAllDimsExcept(Arena& arena, const Sharding* sharding, Dims kept);

// The sharding of an array of `rank` that is whole on every device, within whatever `sharding` has
// that is manual. Unlike the others, this makes a maximal sharding replicated.
const Sharding* ReplicateAllDataDims(Arena& arena, const Sharding* sharding, int rank);

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_ALGEBRA_REPLICATION_H_
