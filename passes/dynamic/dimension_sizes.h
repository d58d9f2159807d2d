// Which instruction holds the run-time size of each dynamic dimension.
#ifndef PICOHLO_PASSES_DYNAMIC_DIMENSION_SIZES_H_
#define PICOHLO_PASSES_DYNAMIC_DIMENSION_SIZES_H_

#include <cstdint>

#include "hlo/base/vector.h"
#include "hlo/ir/module.h"

namespace picohlo {

// Of one array: an s32[] of the same computation for each dynamic dimension, and otherwise null.
class Sizes {
 public:
  Instruction*& operator[](int64_t dimension) { return sizes_[dimension]; }
  Instruction* operator[](int64_t dimension) const { return sizes_[dimension]; }
  DimMask dynamic_dims() const;
  // Those of `dimensions` alone.
  Sizes Only(Dims dimensions) const;
  bool operator==(const Sizes&) const = default;

 private:
  Instruction* sizes_[kMaxRank] = {};
};

// The result of InferDimensions(). Running out of memory shows in the arena's status().
class DimensionSizes {
 public:
  explicit DimensionSizes(Arena& arena) : arena_(arena), entries_(arena), computations_(arena) {}

  Arena& arena() const { return arena_; }

  // `leaf` counts within a tuple.
  const Sizes& Of(const Instruction* value, int leaf = 0) const;
  bool IsDynamic(const Instruction* value) const { return Find(value).leaves != nullptr; }
  void Set(const Instruction* value, const Sizes& sizes, int leaf = 0);
  // `to` gets the sizes of the leaves of `from` that start at `first_leaf`.
  void Forward(const Instruction* from, const Instruction* to, int first_leaf = 0);

  // It brings its sizes with it, as a `<=` parameter of the entry does, and feeds PadToStatic.
  bool IsSource(const Instruction* value) const { return Find(value).is_source; }
  void MarkSource(const Instruction* value);

  // The computations that may hold dynamic values. Others are static, or no longer called.
  Vector<Computation*>& computations() { return computations_; }

 private:
  struct Entry {
    // Null if every leaf is static, as is the item of a static leaf.
    const Sizes** leaves = nullptr;
    bool is_source = false;
  };

  Entry Find(const Instruction* value) const {
    return value->id() < entries_.size() ? entries_[value->id()] : Entry();
  }
  // These say whether there was room.
  bool Reserve(const Instruction* value);
  bool SetLeaf(const Instruction* value, int leaf, const Sizes* sizes);

  Arena& arena_;
  Vector<Entry> entries_;
  Vector<Computation*> computations_;
};

}  // namespace picohlo

#endif  // PICOHLO_PASSES_DYNAMIC_DIMENSION_SIZES_H_
