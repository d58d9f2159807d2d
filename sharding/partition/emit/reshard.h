// From one tiling of an array to another.
#ifndef PICOHLO_SHARDING_PARTITION_EMIT_RESHARD_H_
#define PICOHLO_SHARDING_PARTITION_EMIT_RESHARD_H_

#include <cstdint>

#include "sharding/partition/emit/shard_builder.h"

namespace picohlo::spmd {

// `x` is a shard of an array of the dimensions `whole`. It slices first, so that less is sent. Then
// it takes all-gathers or an all-to-all where they fit, and otherwise an Exchange().
Instruction* Reshard(ShardBuilder& b, Instruction* x, Dims whole, const Tiling& from,
                     const Tiling& to);

// About how many elements a partition receives for that.
int64_t ReshardCost(Mesh& mesh, Dims whole, const Tiling& from, const Tiling& to);

// Combines the partial results that the tiles of `across` hold. As far as `wanted` cuts the result
// among those same partitions it does so by reduce-scatter, and updates `tiling` to match.
Instruction* CombinePartials(ShardBuilder& b, Instruction* x, Dims whole, Opcode combiner,
                             Split across, const Tiling& wanted, Tiling& tiling);

// The tiling that CombinePartials() leaves.
Tiling Scattered(Mesh& mesh, Dims whole, Split across, const Tiling& wanted, Tiling tiling);

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_PARTITION_EMIT_RESHARD_H_
