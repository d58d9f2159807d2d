// An array of the original module, as the partitioned one has it.
#ifndef PICOHLO_SHARDING_PARTITION_VALUE_H_
#define PICOHLO_SHARDING_PARTITION_VALUE_H_

#include <cstdint>

#include "sharding/partition/emit/shard_builder.h"

namespace picohlo::spmd {

// It is resharded only when a user asks, and keeps each tiling that it has had for later users.
class Value {
 public:
  // `local` is this partition's shard.
  Value(Shape shape, const Tiling& tiling, Instruction* local)
      : shape_(shape), home_{tiling, local} {}
  // An iota, or a broadcast of `source`, which is made afresh in whatever tiling is asked for.
  Value(const Instruction& recipe, const Tiling& preferred, Value* source)
      : shape_(recipe.shape()), home_{preferred}, recipe_(&recipe), source_(source) {}

  Shape shape() const { return shape_; }
  // The one that it was computed in.
  const Tiling& tiling() const { return home_.tiling; }
  bool is_recipe() const { return recipe_ != nullptr; }
  // How many broadcasts are stacked in its recipe.
  int depth() const { return source_ != nullptr ? source_->depth() + 1 : 0; }

  // The shard for a tiling, whose manual split is ignored.
  Instruction* In(ShardBuilder& b, const Tiling& tiling);
  Instruction* Whole(ShardBuilder& b) { return In(b, Tiling::Whole(shape_.rank())); }
  // About how many bytes In() would have a partition receive.
  int64_t Cost(Mesh& mesh, const Tiling& tiling) const;

 private:
  struct Version {
    Tiling tiling;
    Instruction* local = nullptr;
    const Version* next = nullptr;
  };

  const Version& Nearest(Mesh& mesh, const Tiling& tiling) const;
  Tiling SourceTiling(const Tiling& tiling) const;
  Instruction* Make(ShardBuilder& b, const Tiling& tiling);

  Shape shape_;
  Version home_;
  int version_count_ = 1;
  const Instruction* recipe_ = nullptr;
  Value* source_ = nullptr;
};

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_PARTITION_VALUE_H_
