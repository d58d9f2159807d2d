// Which part of an array each partition holds, and copies between a whole array and its shards.
#ifndef PICOHLO_SHARDING_LAYOUT_SHARD_LAYOUT_H_
#define PICOHLO_SHARDING_LAYOUT_SHARD_LAYOUT_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/function_ref.h"
#include "hlo/base/list.h"
#include "hlo/types/shape.h"

namespace picohlo {

// An array is cut into a grid of tiles, and each partition holds one; several may hold the same.
// All shards have one shape. Where a dimension does not divide evenly the last ones end in padding,
// or are nothing else; padding may hold anything. An array that is not static is never cut.
struct ShardLayout {
  // Every partition holds all of it, so the shard is the array itself.
  bool is_whole() const { return Product(tiles) == 1; }

  // Where the partition's shard starts in the whole array, and how much of it is not padding.
  DimVector Offsets(int partition) const;
  DimVector Extents(int partition) const;

  // Visits the shard's contiguous runs in order, such as to read only those from a file. All three
  // numbers are in bytes.
  void ForEachRun(int partition,
                  FunctionRef<void(int64_t in_whole, int64_t in_shard, int64_t bytes)> visit) const;
  // Both arrays are dense, row-major and static. Cut() fills the padding with zeros.
  void Cut(int partition, const void* whole_data, void* shard_data) const;
  void Paste(int partition, const void* shard_data, void* whole_data) const;

  Shape whole;
  Shape shard;
  // The number of tiles along each dimension.
  Dims tiles;
  // For each partition, the row-major position of its tile in that grid.
  List<int> tile_of_partition;
};

// What partitioning a module tells its caller. It lives in the module's arena.
struct Partitioning {
  int partitions = 1;
  // The arrays of the entry's parameters, weights included, and of its result: tuples are flattened
  // depth first, and tokens left out.
  List<ShardLayout> parameters;
  List<ShardLayout> results;
  // The ops that have no rule for a sharded operand or result, so that every partition computes all
  // of them. Each is described as in an error: "fft %spectrum (line 12)".
  List<std::string_view> replicated_ops;
};

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_LAYOUT_SHARD_LAYOUT_H_
