#include "hlo/sharding/sharding.h"

#include <algorithm>

#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"

namespace picohlo {
namespace {

void SortIncreasing(int64_t* first, int64_t* last) {
  if (std::is_sorted(first, last)) return;
  // Smaller in code than std::sort, and it does not recurse.
  std::make_heap(first, last);
  std::sort_heap(first, last);
}

Status CheckLeafFits(Arena& arena, const Sharding& sharding, Shape leaf) {
  if (!sharding.is_tiled() || leaf.is_token() || leaf.is_unranked() ||
      sharding.rank() == leaf.rank()) {
    return OkStatus();
  }
  // The sharding itself is not shown, or every firmware would link its printer.
  return InvalidArgument(arena, "the sharding has rank ", sharding.rank(), ", but ", leaf,
                         " has rank ", leaf.rank());
}

}  // namespace

const Sharding* Sharding::Replicated() {
  static constexpr Sharding kInstance(Kind::kReplicated);
  return &kInstance;
}

const Sharding* Sharding::Manual() {
  static constexpr Sharding kInstance(Kind::kManual);
  return &kInstance;
}

const Sharding* Sharding::Unknown() {
  static constexpr Sharding kInstance(Kind::kUnknown);
  return &kInstance;
}

const Sharding* Sharding::Maximal(Arena& arena, int64_t device) {
  Sharding result(Kind::kMaximal);
  result.devices_ = arena.Copy<int64_t>({device});
  return result.Finish(arena);
}

const Sharding* Sharding::Tiled(Arena& arena, Dims tile_dims, Devices devices,
                                int64_t manual_count) {
  if (arena.exhausted()) return Replicated();
  const int64_t tiles = Product(tile_dims);
  const int64_t replicas = devices.size() / (tiles * manual_count);
  if (tiles == 1 && manual_count == 1 && replicas > 1) return Replicated();
  if (tiles == 1 && manual_count > 1 && replicas == 1) return Manual();

  auto* sorted = arena.AllocateArray<int64_t>(devices.size());
  if (sorted == nullptr) return Replicated();
  std::copy(devices.begin(), devices.end(), sorted);
  for (int64_t i = 0; i < devices.size(); i += replicas) {
    SortIncreasing(sorted + i, sorted + i + replicas);
  }
  GridVector grid(tile_dims);
  grid.append({manual_count, replicas});
  Sharding result(Kind::kTiled);
  result.grid_ = arena.Copy(grid.list());
  result.devices_ = {sorted, devices.size()};
  return result.Finish(arena);
}

const Sharding* Sharding::Tuple(Arena& arena, List<const Sharding*> elements) {
  int64_t count = 0;
  for (const Sharding* element : elements) {
    count += element->is_tuple() ? element->leaves_.size() : 1;
  }
  Vector<const Sharding*> leaves(arena);
  leaves.reserve(count);
  for (const Sharding* element : elements) {
    leaves.append(element->is_tuple() ? element->leaves_ : List<const Sharding*>(&element, 1));
  }
  Sharding result(Kind::kTuple);
  result.leaves_ = leaves;
  return result.Finish(arena);
}

const Sharding* Sharding::WithNotes(Arena& arena, const Notes& notes) const {
  if (notes.metadata == notes_.metadata && notes.tie == notes_.tie &&
      notes.tie_group == notes_.tie_group) {
    return this;
  }
  Sharding result = *this;
  result.notes_ = {arena.Copy(notes.metadata), notes.tie, notes.tie_group};
  const Sharding* kept = arena.New<Sharding>(result);
  return kept != nullptr ? kept : Replicated();
}

const Sharding* Sharding::Finish(Arena& arena) {
  for (const int64_t size : grid_) hash_ = HashCombine(hash_, size);
  for (const int64_t device : devices_) hash_ = HashCombine(hash_, device + 1);
  for (const Sharding* leaf : leaves_) {
    hash_ = HashCombine(hash_, leaf->hash_ + static_cast<uint64_t>(leaf->kind_) + 1);
  }
  const Sharding* kept = arena.New<Sharding>(*this);
  return kept != nullptr ? kept : Replicated();
}

GridVector Sharding::GridIndexOf(int64_t device) const {
  int64_t position = devices_.IndexOf(device);
  if (position < 0) return {};
  GridVector index(grid_);
  for (int i = grid_.size() - 1; i >= 0; position /= grid_[i--]) index[i] = position % grid_[i];
  return index;
}

DimVector Sharding::TileSizes(Dims array_dims) const {
  DimVector sizes;
  for (int i = 0; i < array_dims.size(); ++i) sizes.push_back(CeilDiv(array_dims[i], tiles(i)));
  return sizes;
}

const Sharding* Sharding::Element(Arena& arena, Shape tuple, int64_t i) const {
  if (!is_tuple()) return this;
  const Shape element = tuple.element(i);
  const int first = tuple.leaf_offset(i);
  if (!element.is_tuple()) return leaves_[first];
  return Tuple(arena, leaves_.from(first).first(element.leaf_count()));
}

bool operator==(const Sharding& a, const Sharding& b) {
  if (&a == &b) return true;
  if (a.kind_ != b.kind_ || a.hash_ != b.hash_ || a.leaves_.size() != b.leaves_.size()) {
    return false;
  }
  for (int i = 0; i < a.leaves_.size(); ++i) {
    if (*a.leaves_[i] != *b.leaves_[i]) return false;
  }
  return a.grid_ == b.grid_ && a.devices_ == b.devices_;
}

Status CheckTiling(Arena& arena, Dims tile_dims, Devices devices, int64_t manual_count) {
  if (tile_dims.size() > kMaxRank) {
    return InvalidArgument(arena, "the sharding's rank is above the limit of ", kMaxRank);
  }
  uint8_t seen[kMaxPartitions / 8] = {};
  for (const int64_t device : devices) {
    if (device < 0 || device >= kMaxPartitions) {
      return InvalidArgument(arena, "device ", device, " is not in 0..", kMaxPartitions - 1);
    }
    if ((seen[device / 8] >> device % 8 & 1) != 0) {
      return InvalidArgument(arena, "the sharding lists device ", device, " twice");
    }
    seen[device / 8] |= 1 << device % 8;
  }
  GridVector counts(tile_dims);
  counts.push_back(manual_count);
  int64_t rest = devices.size();
  for (const int64_t count : counts) {
    if (count < 1 || rest < count || rest % count != 0) {
      return InvalidArgument(arena, devices.size(), " devices cannot hold ", tile_dims, " tiles");
    }
    rest /= count;
  }
  return OkStatus();
}

Status CheckShardingFits(Arena& arena, const Sharding& sharding, Shape shape) {
  // The sharding of an outfeed is that of what it sends.
  if (shape.is_token()) return OkStatus();
  if (sharding.is_tuple()) {
    if (!shape.is_tuple()) return InvalidArgument(arena, shape, " cannot have a tuple's sharding");
    // XLA gives a tuple with no leaves one sharding.
    const int count = sharding.leaves().size();
    if (count != shape.leaf_count() && (count != 1 || shape.leaf_count() != 0)) {
      return InvalidArgument(arena, "the sharding has ", count, " leaves, not the ",
                             shape.leaf_count(), " of ", shape);
    }
  }
  Status status;
  int i = 0;
  shape.ForEachLeaf([&](Shape leaf) {
    if (status.ok()) status = CheckLeafFits(arena, *sharding.leaf(i++), leaf);
  });
  return status;
}

Status CheckShardingDevices(Arena& arena, const Sharding& sharding, int64_t device_count) {
  for (const Sharding* leaf : sharding.leaves()) {
    PICOHLO_RETURN_IF_ERROR(CheckShardingDevices(arena, *leaf, device_count));
  }
  if (sharding.is_tiled() && sharding.devices().size() != device_count) {
    return InvalidArgument(arena, "the sharding is over ", sharding.devices().size(),
                           " devices, not ", device_count, ": ", sharding);
  }
  for (const int64_t device : sharding.devices()) {
    if (device < 0 || device >= device_count) {
      return InvalidArgument(arena, "device ", device, " of the sharding is not in 0..",
                             device_count - 1, ": ", sharding);
    }
  }
  return OkStatus();
}

Devices IotaDevices(Arena& arena, int64_t count) {
  auto* devices = arena.AllocateArray<int64_t>(count);
  if (devices == nullptr) return {};
  for (int64_t i = 0; i < count; ++i) devices[i] = i;
  return {devices, static_cast<int>(count)};
}

Devices TransposeDevices(Arena& arena, Devices devices, Dims dims, Dims order) {
  auto* result = arena.AllocateArray<int64_t>(devices.size());
  if (result == nullptr) return {};
  // Each dimension, from the most minor, repeats the positions so far at its own stride.
  int64_t filled = 1;
  if (!devices.empty()) result[0] = 0;
  for (int i = order.size() - 1; i >= 0 && !devices.empty(); --i) {
    const int64_t stride = Product(dims.from(static_cast<int>(order[i]) + 1));
    const int64_t end = filled * dims[order[i]];
    for (int64_t j = filled; j < end; ++j) result[j] = result[j - filled] + stride;
    filled = end;
  }
  for (int i = 0; i < devices.size(); ++i) result[i] = devices[result[i]];
  return {result, devices.size()};
}

}  // namespace picohlo
