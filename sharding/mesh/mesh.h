// Mesh axes, recovered from lists of devices.
//
// HLO shardings list devices and name no mesh. What an axis is needed for is still there: a map
// from each partition to a tile. Equal maps are one object here, so that the passes compare and
// combine them in constant time, as they would named axes, and permuted devices are no special
// case.
#ifndef PICOHLO_SHARDING_MESH_MESH_H_
#define PICOHLO_SHARDING_MESH_MESH_H_

#include <cstdint>
#include <optional>

#include "hlo/base/arena.h"
#include "hlo/base/function_ref.h"
#include "hlo/base/hash_table.h"

namespace picohlo::spmd {

// Gives each partition one of count() tiles, and each tile equally many partitions.
class Split {
 public:
  // One tile, which all hold.
  constexpr Split() = default;

  int count() const { return data_ != nullptr ? data_->count : 1; }
  bool is_split() const { return data_ != nullptr; }
  int operator()(int partition) const { return data_ != nullptr ? data_->tiles[partition] : 0; }
  bool operator==(const Split&) const = default;

 private:
  friend class Mesh;

  struct Data {
    const uint16_t* tiles = nullptr;
    int count = 1;
    int id = 0;
  };

  explicit Split(const Data* data) : data_(data) {}
  int id() const { return data_ != nullptr ? data_->id : 0; }

  const Data* data_ = nullptr;
};

// Makes Splits. Once its arena is exhausted they are valid but meaningless.
class Mesh {
 public:
  Mesh(Arena& arena, int partitions);

  int partitions() const { return partitions_; }
  Arena& arena() const { return arena_; }

  // None unless every tile below `count` has as many partitions. `tile_of` must not use the mesh.
  std::optional<Split> Make(int count, FunctionRef<int(int partition)> tile_of);
  // A tile for each partition.
  Split Each();

  // Cuts each tile of `major` by `minor`. There is none unless the two are independent, which is
  // that every pair of their tiles has as many partitions.
  std::optional<Split> Join(Split major, Split minor);
  // The two parts of a joined split. `count` is that of the part, and divides the split's.
  Split Major(Split split, int count);
  Split Minor(Split split, int count);
  bool IsPrefix(Split major, Split split);

  // Whether partitions that share a tile of `whole` share one of `part` too.
  bool Determines(Split whole, Split part);
  // What tells apart the tiles of `whole` that lie in one tile of `part`, which it determines.
  Split Rest(Split whole, Split part);
  // The same sets of partitions, numbered in the order of their first members.
  Split Renumbered(Split split);

 private:
  enum class Operation : uint8_t { kJoin, kMajor, kMinor, kRest };
  struct Memo {
    uint64_t key = 0;
    std::optional<Split> result;
  };

  std::optional<Split> Memoized(Operation operation, int a, int b,
                                FunctionRef<std::optional<Split>()> make);

  Arena& arena_;
  int partitions_;
  // Three arrays of scratch, each with an item for each partition.
  uint16_t* tiles_;
  uint16_t* counts_;
  uint16_t* labels_;
  HashTable<Split> splits_;
  HashTable<Memo> memos_;
};

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_MESH_MESH_H_
