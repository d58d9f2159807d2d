#ifndef PICOHLO_TOOLS_TESTING_DYNAMIC_CHAIN_H_
#define PICOHLO_TOOLS_TESTING_DYNAMIC_CHAIN_H_

#include <cstdint>
#include <vector>

#include "hlo/build/builder.h"
#include "tools/arrays/random.h"

namespace picohlo::test {

// An entry computation that grows by one op at a time. All its values are small whole numbers.
class Chain {
 public:
  Chain(Computation* entry, uint64_t seed);

  // A new input. With `dynamic`, it has seeded sizes in those dimensions.
  Instruction* Input(Dims bounds, DimMask dynamic, ElementType of_type);
  Instruction* Input(Dims bounds, DimMask dynamic = 0) { return Input(bounds, dynamic, type); }
  // An s32[] that is not known before the run.
  Instruction* Size(int64_t value);
  // `x` with that size in a dimension, and poison past it.
  Instruction* Poisoned(Instruction* x, int64_t dimension, Instruction* size);
  // Gives dimension `d` of the static `x` the size of dimension `of` of `model`, or now and then
  // leaves it to be cut.
  Instruction* Match(Instruction* x, int64_t d, Instruction* model, int64_t of);
  // A new input that matches `model` in all but the dimension `except`, which has `bound`.
  Instruction* Partner(Instruction* model, int64_t except = -1, int64_t bound = 0);
  // The dimensions that `x` has in the run.
  DimVector Actual(Instruction* x);
  int64_t AnyDimension(const Instruction* x) { return random.Between(0, x->rank() - 1); }
  DimMask AnyMask(int rank) { return random.Between(0, (1 << rank) - 1); }

  Builder b;
  arrays::Random random;
  const ElementType type;
  // For EngineOptions.
  std::vector<int64_t> sizes;

 private:
  Instruction* Parameter(Shape shape);
};

Instruction* SizeOf(Builder& b, Instruction* x, int64_t dimension);
Instruction* WithSize(Builder& b, Instruction* x, int64_t dimension, Instruction* size);

// Applies a random op to `x`, which is not a scalar. Gives null if that op does not suit it.
Instruction* ApplyRecipe(Chain& c, Instruction* x);

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_DYNAMIC_CHAIN_H_
