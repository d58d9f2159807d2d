#include "sharding/partition/emit/shard_builder.h"

#include <algorithm>

namespace picohlo::spmd {
namespace {

// With a channel, the ids in a collective's attributes are those of partitions.
constexpr int64_t kChannel = 1;

struct Range {
  int64_t least = 0;
  int64_t most = 0;
};

// Zeros if the value matters to no partition.
Range RangeOf(int partitions, ShardBuilder::PerPartition value) {
  Range range = {INT64_MAX, INT64_MIN};
  for (int p = 0; p < partitions; ++p) {
    const int64_t own = value(p);
    if (own != ShardBuilder::kAny) range = {std::min(range.least, own), std::max(range.most, own)};
  }
  return range.least <= range.most ? range : Range();
}

int64_t Clamped(int64_t value, int64_t low, int64_t high) {
  return value == ShardBuilder::kAny ? value : std::clamp(value, low, high);
}

}  // namespace

Instruction* ShardBuilder::Index(int64_t value) {
  return ScalarFromBits(index_type_, static_cast<uint64_t>(value));
}

Instruction* ShardBuilder::Lookup(PerPartition value) {
  const int partitions = mesh_.partitions();
  const Range range = RangeOf(partitions, value);
  if (range.least == range.most) return Index(range.least);
  TempArena temp(arena());
  auto* table = temp.NewArray<int64_t>(partitions);
  if (table == nullptr) return Index(0);
  for (int p = 0; p < partitions; ++p) table[p] = std::max(value(p), range.least);
  if (partition_id_ == nullptr) {
    partition_id_ = Op(Shape::Scalar(ElementType::kU32), Opcode::kPartitionId, {});
  }
  return Reshape(DynamicSlice(Integers(index_type_, {table, partitions}), {partition_id_}, {1}),
                 {});
}

Instruction* ShardBuilder::Offset(int64_t size, Split split) {
  return Lookup([&](int p) { return split(p) * ShardSize(size, split); });
}

Instruction* ShardBuilder::Spread(Instruction* scalar, const Instruction* model) {
  return Broadcast(scalar, model->dims());
}

Instruction* ShardBuilder::Window(Instruction* x, Dims sizes, FunctionRef<int64_t(int, int)> start,
                                  Instruction* fill) {
  if (!ok()) return x;
  const Dims dims = x->dims();
  const auto start_of = [&](int p, int d) { return Clamped(start(p, d), -sizes[d], dims[d]); };
  // First to the range that any partition reads, which is all there is to do if they agree.
  PerDim<SliceDim> ranges;
  PerDim<PadDim> padding;
  DimVector least;
  bool cuts = false;
  bool pads = false;
  bool varies = false;
  for (int d = 0; d < dims.size(); ++d) {
    const Range range = RangeOf(mesh_.partitions(), [&](int p) { return start_of(p, d); });
    const int64_t end = range.most + sizes[d];
    ranges.push_back({std::max<int64_t>(range.least, 0), std::min(end, dims[d])});
    padding.push_back({ranges[d].start - range.least, end - ranges[d].limit});
    least.push_back(range.least);
    cuts |= ranges[d].limit - ranges[d].start != dims[d];
    pads |= padding[d].low != 0 || padding[d].high != 0;
    varies |= range.least != range.most;
  }
  if (cuts) x = Slice(x, ranges);
  if (pads) x = Pad(x, fill != nullptr ? fill : Scalar(x->type(), 0), padding);
  if (!varies) return x;
  PerDim<Instruction*> starts;
  for (int d = 0; d < dims.size(); ++d) {
    starts.push_back(Lookup([&](int p) {
      const int64_t own = start_of(p, d);
      return own == kAny ? kAny : own - least[d];
    }));
  }
  return DynamicSlice(x, starts, sizes);
}

Instruction* ShardBuilder::WindowInDim(Instruction* x, int dim, int64_t size, PerPartition start) {
  if (!ok()) return x;
  DimVector sizes = x->dims();
  sizes[dim] = size;
  return Window(x, sizes, [&](int p, int d) { return d == dim ? start(p) : 0; });
}

Instruction* ShardBuilder::Resize(Instruction* x, Dims sizes) {
  return Window(x, sizes, [](int, int) { return int64_t{0}; });
}

Instruction* ShardBuilder::KeepRange(Instruction* x, int dim, PerPartition begin, PerPartition end,
                                     Instruction* other) {
  if (!ok()) return x;
  const int64_t size = x->dims()[dim];
  Instruction* kept = nullptr;
  const auto require = [&](Comparison direction, PerPartition bound, int64_t vacuous) {
    const auto clamped = [&](int p) { return Clamped(bound(p), 0, size); };
    bool matters = false;
    for (int p = 0; p < mesh_.partitions(); ++p) {
      matters |= clamped(p) != kAny && clamped(p) != vacuous;
    }
    if (!matters) return;
    Instruction* index = Iota(ArrayShape(index_type_, {size}), 0);
    Instruction* holds = Compare(index, direction, Spread(Lookup(clamped), index));
    kept = kept != nullptr ? And(kept, holds) : holds;
  };
  require(Comparison::kGe, begin, 0);
  require(Comparison::kLt, end, size);
  if (kept == nullptr) return x;
  if (other->rank() == 0) other = Spread(other, x);
  return Select(Broadcast(kept, x->dims(), {dim}), x, other);
}

Instruction* ShardBuilder::FillPadding(Instruction* x, int dim, int64_t size, Split split,
                                       Instruction* fill) {
  return KeepRange(
      x, dim, [](int) { return int64_t{0}; },
      [&](int p) { return size - split(p) * ShardSize(size, split); }, fill);
}

Instruction* ShardBuilder::Collective(Opcode opcode, Instruction* x, Dims dimensions,
                                      Computation* reducer, Split across, Split within) {
  const std::optional<Split> held = mesh_.Join(within, across);
  if (!held) Update(Internal(*this, opcode, " over splits that are not independent"));
  const Split replica = mesh_.Rest(mesh_.Each(), held.value_or(Split()));
  const int length = mesh_.partitions() + mesh_.partitions() / across.count();
  TempArena temp(arena());
  auto* groups = temp.NewArray<int64_t>(length, kGroupEnd);
  if (!ok()) return x;
  for (int p = 0; p < mesh_.partitions(); ++p) {
    groups[(within(p) * replica.count() + replica(p)) * (across.count() + 1) + across(p)] = p;
  }
  return Op(opcode, {x},
            {attr::kChannelId(kChannel), attr::kReplicaGroups({groups, length}),
             attr::kDimensions(dimensions), attr::kUseGlobalDeviceIds(opcode != Opcode::kAllToAll)},
            {&reducer, reducer != nullptr ? 1 : 0});
}

Instruction* ShardBuilder::AllGather(Instruction* x, int dim, Split across, Split within) {
  if (!across.is_split()) return x;
  return Collective(Opcode::kAllGather, x, {dim}, nullptr, across, within);
}

Instruction* ShardBuilder::AllToAll(Instruction* x, int dim, Split across, Split within) {
  return Collective(Opcode::kAllToAll, x, {dim}, nullptr, across, within);
}

Instruction* ShardBuilder::AllReduce(Instruction* x, Opcode combiner, Split across, Split within) {
  if (!across.is_split()) return x;
  return Collective(Opcode::kAllReduce, x, {}, Reducer(combiner, x->type()), across, within);
}

Instruction* ShardBuilder::ReduceScatter(Instruction* x, Opcode combiner, int dim, Split across,
                                         Split within) {
  return Collective(Opcode::kReduceScatter, x, {dim}, Reducer(combiner, x->type()), across, within);
}

Instruction* ShardBuilder::Permute(Instruction* x, Dims pairs) {
  return Op(Opcode::kCollectivePermute, {x},
            {attr::kChannelId(kChannel), attr::kSourceTargetPairs(pairs)});
}

}  // namespace picohlo::spmd
