// Gives each partition any box of an array, by collective-permutes of just what it lacks.
//
// Halos, the shifts of slice, pad, reverse, concatenate and reshape, and the reshardings that no
// one collective does are all this. Each wanted box is cut into the pieces that the tiles hold.
// Largest first, a piece takes the first round in which its receiver and one of its holders are
// both free.
#ifndef PICOHLO_SHARDING_PARTITION_EMIT_EXCHANGE_H_
#define PICOHLO_SHARDING_PARTITION_EMIT_EXCHANGE_H_

#include <cstdint>

#include "sharding/partition/emit/shard_builder.h"

namespace picohlo::spmd {

// In the whole array's indices: where a tile's element 0 is, and which of its elements count.
struct Span {
  bool empty() const { return begin >= end; }

  int64_t origin = 0;
  int64_t begin = 0;
  int64_t end = 0;
};

// What each tile of a split has, or wants, of one dimension.
class Cover {
 public:
  Cover() = default;
  // Spans that `span_of` gives for each tile, cut to `length` elements and to [0, size).
  Cover(Arena& arena, Split split, int64_t length, int64_t size, FunctionRef<Span(int)> span_of);
  // The tiles of a dimension of `size`.
  static Cover Tiles(Split split, int64_t size);

  Split split() const { return split_; }
  int64_t length() const { return length_; }
  Span OfTile(int tile) const;
  Span Of(int partition) const { return OfTile(split_(partition)); }

 private:
  Split split_;
  int64_t length_ = 0;
  int64_t size_ = 0;
  // Null for Tiles().
  const Span* spans_ = nullptr;
};

// The spans of `from` do not overlap, and hold all that those of `to` want. Elements of the result
// that do not count hold anything. It gives null, having added nothing, if that would take too many
// rounds, or move `element_limit` elements or more.
Instruction* Exchange(ShardBuilder& b, Instruction* x, Split manual, List<Cover> from,
                      List<Cover> to, int64_t element_limit = INT64_MAX);

// The same along one dimension of a shard with this tiling.
Instruction* ExchangeInDim(ShardBuilder& b, Instruction* x, const Tiling& tiling, int dim,
                           const Cover& from, const Cover& to, int64_t element_limit = INT64_MAX);

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_PARTITION_EMIT_EXCHANGE_H_
