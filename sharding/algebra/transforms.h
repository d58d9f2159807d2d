// The sharding that an array has after its dimensions are rearranged, with no data sent.
//
// Here and in the rest of the algebra a function of one array's sharding gives back one that is not
// tiled as it is, and keeps manual subgroups and metadata. Dimensions must be those of the array.
// Null means that no sharding fits; running out of memory is told by the arena's status().
#ifndef PICOHLO_SHARDING_ALGEBRA_TRANSFORMS_H_
#define PICOHLO_SHARDING_ALGEBRA_TRANSFORMS_H_

#include <cstdint>

#include "hlo/sharding/sharding.h"

namespace picohlo {

// Dimension i of the result is tiled as dimension sources[i] was, or not at all where that is
// negative. The tiles of a dimension that is not named become replicas. None is named twice.
const Sharding* MapSharding(Arena& arena, const Sharding* sharding, Dims sources);

// For the result of a `transpose`.
inline const Sharding* TransposeSharding(Arena& arena, const Sharding* sharding, Dims permutation) {
  return MapSharding(arena, sharding, permutation);
}

// MapSharding(), but null where that would make replicas of tiles.
const Sharding* TransposeShardingWithCollapsedDims(Arena& arena, const Sharding* sharding,
                                                   Dims sources);

// Without these dimensions; null if one of them is tiled.
const Sharding* RemoveShardingDims(Arena& arena, const Sharding* sharding, Dims dims);

// For the result of a `reshape`, if each device can keep its elements. The tiles of a dimension of
// size 1 that goes away become replicas.
const Sharding* ReshapeSharding(Arena& arena, const Sharding* sharding, Dims from, Dims to);

// For the result of a `reverse`: the order of the tiles is reversed along `dims`. Devices keep
// their elements only where the tiles divide the dimension evenly.
const Sharding* ReverseSharding(Arena& arena, const Sharding* sharding, Dims dims);

// Moves the tiles of all `dims` to `dim`, cutting each of its tiles further among the devices that
// shared it, so that each keeps some of its data. The other dimensions stay as they are.
const Sharding* ReshapeToTileDimension(Arena& arena, const Sharding* sharding, int64_t dim,
                                       Dims dims);

// Splits the tiles of `dim` in two: a new dimension after it takes the major `major_tiles`, and it
// keeps the minor ones. Null unless that count divides its tiles and the rank can grow.
const Sharding* SplitShardingDimension(Arena& arena, const Sharding* sharding, int64_t dim,
                                       int64_t major_tiles);

// The inverse: the tiles of the next dimension become the major ones of `dim`.
const Sharding* MergeShardingDimension(Arena& arena, const Sharding* sharding, int64_t dim);

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_ALGEBRA_TRANSFORMS_H_
