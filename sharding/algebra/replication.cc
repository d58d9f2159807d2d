#include "sharding/algebra/replication.h"

#include "sharding/algebra/grid.h"
#include "sharding/algebra/transforms.h"

namespace picohlo {

const Sharding* ReplicateOnDims(Arena& arena, const Sharding* sharding, Dims dims) {
  return ReplicateOnAllDimsExcept(arena, sharding, OtherDims(sharding->rank(), dims));
}

const Sharding* ReplicateOnAllDimsExcept(Arena& arena, const Sharding* sharding, Dims kept) {
  DimVector sources;
  for (int i = 0; i < sharding->rank(); ++i) sources.push_back(kept.Contains(i) ? i : -1);
  return MapSharding(arena, sharding, sources);
}

const Sharding* ReplicateAllDataDims(Arena& arena, const Sharding* sharding, int rank) {
  if (sharding->is_manual()) return sharding;
  if (!sharding->has_manual_subgroups()) {
    return WithMetadataOf(arena, Sharding::Replicated(), sharding);
  }
  return MapSharding(arena, sharding, DimVector::Filled(rank, -1));
}

}  // namespace picohlo
