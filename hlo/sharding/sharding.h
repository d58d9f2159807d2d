// How a value is spread over devices: the `sharding=` annotation of an instruction.
#ifndef PICOHLO_HLO_SHARDING_SHARDING_H_
#define PICOHLO_HLO_SHARDING_SHARDING_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "hlo/types/shape.h"

namespace picohlo {

// Numbers of devices, each below kMaxPartitions.
using Devices = List<int64_t>;

// One item for each dimension of a sharding's grid, with room to split one of them.
using GridVector = InlineVector<int64_t, kMaxRank + 4>;

// An immutable sharding, which lives in an arena and is passed by pointer.
//
// A tiled sharding cuts dimension i of an array into tile_dims()[i] tiles, each as long as the size
// divided by that count and rounded up, so the last ones may be short or empty. Its devices form a
// row-major grid with two more dimensions than the array:
//
//   grid() = {tile_dims()..., manual_count(), replica_count()}
//
// Devices that differ only along the last hold the same tile. Those that differ along the one
// before it hold different arrays altogether: it is the part of the mesh that a `shard_map` took.
//
// The form is canonical, so shardings that place data alike are equal however they were spelled:
// replicas are in increasing order, and a grid of replicas alone is Replicated(), as one of manual
// subgroups alone is Manual().
//
// Running out of memory is sticky. Whatever makes a sharding then gives Replicated(), never null,
// and the arena's status() tells.
class Sharding {
 public:
  enum class Kind : uint8_t { kReplicated, kMaximal, kTiled, kManual, kUnknown, kTuple };

  // `shard_as 3` and `shard_like 3`: a wish to be sharded as the others of that group are.
  enum class Tie : uint8_t { kNone, kAs, kLike };

  // What a sharding carries without changing where data lies. Equality ignores it.
  struct Notes {
    // Each as written, with its braces: `{op_name="a"}`. The text is not copied.
    List<std::string_view> metadata;
    Tie tie = Tie::kNone;
    int64_t tie_group = 0;
  };

  // Every device holds the whole array.
  static const Sharding* Replicated();
  // Every device holds an array of its own, of the instruction's shape.
  static const Sharding* Manual();
  // Left to propagation.
  static const Sharding* Unknown();
  // One device holds the whole array.
  static const Sharding* Maximal(Arena& arena, int64_t device);
  // `devices` fills the grid, whose replica count is whatever the other dimensions leave. The
  // arguments must pass CheckTiling(), as those derived from another sharding do.
  static const Sharding* Tiled(Arena& arena, Dims tile_dims, Devices devices,
                               int64_t manual_count = 1);
  // One sharding for each leaf of a tuple, depth first. Tuples among `elements` are flattened.
  static const Sharding* Tuple(Arena& arena, List<const Sharding*> elements);
  const Sharding* WithNotes(Arena& arena, const Notes& notes) const;

  Kind kind() const { return kind_; }
  bool is_replicated() const { return kind_ == Kind::kReplicated; }
  bool is_maximal() const { return kind_ == Kind::kMaximal; }
  bool is_tiled() const { return kind_ == Kind::kTiled; }
  bool is_manual() const { return kind_ == Kind::kManual; }
  bool is_unknown() const { return kind_ == Kind::kUnknown; }
  bool is_tuple() const { return kind_ == Kind::kTuple; }
  // A device that holds any of the array holds all of it. XLA says "tile maximal".
  bool is_whole() const { return is_replicated() || is_maximal(); }
  bool is_partially_replicated() const { return replica_count() > 1; }
  bool has_manual_subgroups() const { return manual_count() > 1; }

  // Anything but a tiled sharding has rank 0, an empty grid, and counts of 1.
  int rank() const { return is_tiled() ? grid_.size() - 2 : 0; }
  Dims grid() const { return grid_; }
  Dims tile_dims() const { return grid_.first(rank()); }
  int64_t tiles(int64_t dim) const { return dim < rank() ? grid_[dim] : 1; }
  int64_t tile_count() const { return Product(tile_dims()); }
  int64_t manual_count() const { return is_tiled() ? grid_[rank()] : 1; }
  int64_t replica_count() const { return is_tiled() ? grid_.back() : 1; }

  // Those of the grid, or the one of a maximal sharding; otherwise none.
  Devices devices() const { return devices_; }
  // Of a maximal sharding.
  int64_t device() const { return devices_[0]; }
  // Where in the grid a device is; empty if it is not there.
  GridVector GridIndexOf(int64_t device) const;
  // The sizes of a full tile of an array.
  DimVector TileSizes(Dims array_dims) const;

  // Of a tuple.
  List<const Sharding*> leaves() const { return leaves_; }
  // Anything but a tuple applies to every leaf of a shape, and gives itself for these two.
  const Sharding* leaf(int64_t i) const { return is_tuple() ? leaves_[i] : this; }
  const Sharding* Element(Arena& arena, Shape tuple, int64_t i) const;

  const Notes& notes() const { return notes_; }

  // Equal shardings have equal hashes. Unequal ones are nearly always told apart in constant time.
  uint64_t hash() const { return hash_; }
  friend bool operator==(const Sharding& a, const Sharding& b);

 private:
  constexpr explicit Sharding(Kind kind) : kind_(kind), notes_{} {}
  // Hashes it, and moves it to the arena.
  const Sharding* Finish(Arena& arena);

  Kind kind_;
  uint64_t hash_ = 0;
  Dims grid_;
  Devices devices_;
  List<const Sharding*> leaves_;
  Notes notes_;
};

// Both are null, or they are equal.
inline bool SameSharding(const Sharding* a, const Sharding* b) {
  return a == b || (a != nullptr && b != nullptr && *a == *b);
}

// Whether these make a tiled sharding: the rank and the devices are within the limits, no device
// comes twice, and there are as many for each tile.
Status CheckTiling(Arena& arena, Dims tile_dims, Devices devices, int64_t manual_count = 1);

// Whether a value of this shape can have the sharding: in rank, and in the number of leaves.
Status CheckShardingFits(Arena& arena, const Sharding& sharding, Shape shape);

// Whether it names only devices below `device_count`, and each grid has all of those.
Status CheckShardingDevices(Arena& arena, const Sharding& sharding, int64_t device_count);

// 0, 1, ..., count - 1. Like the next, it gives none if there is no room.
Devices IotaDevices(Arena& arena, int64_t count);

// Sees `devices` as a row-major array of `dims`, whose dimension order[i] becomes dimension i.
Devices TransposeDevices(Arena& arena, Devices devices, Dims dims, Dims order);

// As in HLO text, in the iota form wherever there is one: "{devices=[2,2]<=[2,2]T(1,0)}".
void AppendTo(TextWriter& out, const Sharding& sharding);

}  // namespace picohlo

#endif  // PICOHLO_HLO_SHARDING_SHARDING_H_
