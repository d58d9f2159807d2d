#include "sharding/layout/shard_layout.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace picohlo {

DimVector ShardLayout::Offsets(int partition) const {
  DimVector offsets = DimVector::Filled(tiles.size(), 0);
  int64_t tile = tile_of_partition[partition];
  for (int d = tiles.size() - 1; d >= 0; --d) {
    if (tiles[d] > 1) offsets[d] = std::min(tile % tiles[d] * shard.dim(d), whole.dim(d));
    tile /= tiles[d];
  }
  return offsets;
}

DimVector ShardLayout::Extents(int partition) const {
  DimVector extents = Offsets(partition);
  for (int d = 0; d < extents.size(); ++d) {
    extents[d] = std::min(shard.dim(d), whole.dim(d) - extents[d]);
  }
  return extents;
}

void ShardLayout::ForEachRun(int partition,
                             FunctionRef<void(int64_t, int64_t, int64_t)> visit) const {
  const DimVector offsets = Offsets(partition);
  const DimVector extents = Extents(partition);
  if (Product(extents) == 0) return;
  // A run spans the last dimension that is cut, and all after it.
  int outer = std::max(whole.rank() - 1, 0);
  while (outer > 0 && tiles[outer] == 1) --outer;
  const int64_t width = ByteWidth(whole.type());
  const int64_t run_bytes = Product(extents.list().from(outer)) * width;
  const DimVector whole_strides = RowMajorStrides(whole.dims());
  const DimVector shard_strides = RowMajorStrides(shard.dims());
  int64_t start = 0;
  for (int d = 0; d < whole.rank(); ++d) start += offsets[d] * whole_strides[d];

  const int64_t runs = Product(extents.list().first(outer));
  for (int64_t run = 0; run < runs; ++run) {
    int64_t in_whole = start;
    int64_t in_shard = 0;
    int64_t rest = run;
    for (int d = outer - 1; d >= 0; rest /= extents[d--]) {
      in_whole += rest % extents[d] * whole_strides[d];
      in_shard += rest % extents[d] * shard_strides[d];
    }
    visit(in_whole * width, in_shard * width, run_bytes);
  }
}

void ShardLayout::Cut(int partition, const void* whole_data, void* shard_data) const {
  if (Product(Extents(partition)) < shard.element_count()) {
    std::memset(shard_data, 0, static_cast<size_t>(shard.byte_size()));
  }
  ForEachRun(partition, [&](int64_t in_whole, int64_t in_shard, int64_t bytes) {
    std::memcpy(static_cast<std::byte*>(shard_data) + in_shard,
                static_cast<const std::byte*>(whole_data) + in_whole, static_cast<size_t>(bytes));
  });
}

void ShardLayout::Paste(int partition, const void* shard_data, void* whole_data) const {
  ForEachRun(partition, [&](int64_t in_whole, int64_t in_shard, int64_t bytes) {
    std::memcpy(static_cast<std::byte*>(whole_data) + in_whole,
                static_cast<const std::byte*>(shard_data) + in_shard, static_cast<size_t>(bytes));
  });
}

}  // namespace picohlo
