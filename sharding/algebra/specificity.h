// Which of two shardings says more, and what they say together. Two tuples have as many leaves.
#ifndef PICOHLO_SHARDING_ALGEBRA_SPECIFICITY_H_
#define PICOHLO_SHARDING_ALGEBRA_SPECIFICITY_H_

#include <cstdint>

#include "hlo/sharding/sharding.h"

namespace picohlo {

// From the least specific: unknown, replicated, maximal, then tiled by the number of tiles. A
// manual sharding is neither more nor less specific than another that is known. A tuple is more
// specific if some leaf is, and none is less.
bool IsShardingMoreSpecific(const Sharding* a, const Sharding* b);

// Tiles the replicas of `base` further by `addition`, so that each device holds what the two have
// in common, and joins their metadata. Gives `addition` if `base` is whole or unknown. Null if
// `addition` is not tiled, `base` has no replicas, they disagree about a dimension that both tile
// or about manual subgroups, some tile would have fewer devices than another, or there would be
// fewer than `minimum_tiles`.
const Sharding* MergeShardingIfCompatible(Arena& arena, const Sharding* base,
                                          const Sharding* addition, int64_t minimum_tiles = 1);

// What `old` becomes on hearing of `candidate`, leaf by leaf, or null if it stays: their merger, if
// `may_combine` and that has more tiles than either; else `candidate`, if that is more specific.
const Sharding* MergeSharding(Arena& arena, const Sharding* old, const Sharding* candidate,
                              bool may_combine);

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_ALGEBRA_SPECIFICITY_H_
