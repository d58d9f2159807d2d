// A Builder for code that all partitions run, each on its own shard.
#ifndef PICOHLO_SHARDING_PARTITION_EMIT_SHARD_BUILDER_H_
#define PICOHLO_SHARDING_PARTITION_EMIT_SHARD_BUILDER_H_

#include <cstdint>

#include "hlo/build/builder.h"
#include "sharding/mesh/tiling.h"

namespace picohlo::spmd {

// What differs among partitions is worked out while compiling and looked up by partition-id, so a
// program has almost no index arithmetic, and none once it is compiled for one partition.
class ShardBuilder : public Builder {
 public:
  // What a function of the partition gives for one to which it makes no difference.
  static constexpr int64_t kAny = INT64_MIN;
  using PerPartition = FunctionRef<int64_t(int partition)>;

  ShardBuilder(Computation* computation, Mesh& mesh, ElementType index_type)
      : Builder(computation), mesh_(mesh), index_type_(index_type) {}

  Mesh& mesh() const { return mesh_; }
  // It holds twice the size of any dimension.
  ElementType index_type() const { return index_type_; }

  // An index scalar with this partition's value.
  Instruction* Lookup(PerPartition value);
  Instruction* Index(int64_t value);
  // Where this partition's tile of a dimension of `size` starts.
  Instruction* Offset(int64_t size, Split split);
  // A scalar, spread to the dimensions of `model`.
  Instruction* Spread(Instruction* scalar, const Instruction* model);

  // The box of `sizes` that starts at start(partition, dimension). What of it lies outside `x` is
  // `fill`, or without one anything.
  Instruction* Window(Instruction* x, Dims sizes, FunctionRef<int64_t(int, int)> start,
                      Instruction* fill = nullptr);
  Instruction* WindowInDim(Instruction* x, int dim, int64_t size, PerPartition start);
  // Cuts or pads the far ends.
  Instruction* Resize(Instruction* x, Dims sizes);

  // `x` where begin(partition) <= index < end(partition) along `dim`, and elsewhere `other`, which
  // is a scalar or like `x`.
  Instruction* KeepRange(Instruction* x, int dim, PerPartition begin, PerPartition end,
                         Instruction* other);
  // Sets the padding of a shard of a dimension of `size`.
  Instruction* FillPadding(Instruction* x, int dim, int64_t size, Split split, Instruction* fill);

  // Each of these is among partitions that differ in `across` and agree in `within`, two
  // independent splits, in the order of `across`.
  Instruction* AllGather(Instruction* x, int dim, Split across, Split within);
  Instruction* AllToAll(Instruction* x, int dim, Split across, Split within);
  Instruction* AllReduce(Instruction* x, Opcode combiner, Split across, Split within);
  Instruction* ReduceScatter(Instruction* x, Opcode combiner, int dim, Split across, Split within);
  // Each pair is a source, a target and kGroupEnd.
  Instruction* Permute(Instruction* x, Dims pairs);

 private:
  Instruction* Collective(Opcode opcode, Instruction* x, Dims dimensions, Computation* reducer,
                          Split across, Split within);

  Mesh& mesh_;
  ElementType index_type_;
  Instruction* partition_id_ = nullptr;
};

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_PARTITION_EMIT_SHARD_BUILDER_H_
