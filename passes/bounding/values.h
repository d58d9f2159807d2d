// What is known of the sizes in refinement's values, and how that crosses into callees.
#ifndef PICOHLO_PASSES_BOUNDING_VALUES_H_
#define PICOHLO_PASSES_BOUNDING_VALUES_H_

#include "passes/bounding/sizes/run_time_sizes.h"
#include "passes/refinement/refinement.h"
#include "passes/refinement/site.h"

namespace picohlo::bounding {

using refinement::Value;

// A Value's `sizes` are those of its dimensions. Its `contents` are its elements, if it is a small
// array of which some are sizes. What gives a Value gives null if there is no room.
class Values {
 public:
  Values(RunTimeSizes& sizes, Arena& arena) : sizes_(sizes), arena_(arena) {}

  Value* Array(Instruction* x, List<Size> sizes);
  Value* Tuple(List<Value*> elements);
  Value* ElementOf(Value& tuple, int index);
  // A dynamic dimension of which nothing is known gets a variable of its own.
  SizeVector SizesOf(Value& array);
  // Element `i` of a small array, or kUnknown.
  Size ContentOf(const Value& array, int64_t i);

  // Works out the contents of what the op made, and makes it known if they are all constants.
  void FindContents(const refinement::Site& site, Value& result);

  // `value` has the sizes of `model`, which may lie in the calling computation.
  void InheritSizes(Value& value, const Value& model);
  void InheritContents(Value& value, const Value& model);
  // The same array, perhaps with zeros in its padding. The engine works back from masks to what it
  // need not compute, and cannot see through a loop's state.
  Value* Masked(Value& value);
  // The state of a loop with the sizes of `model`, which it must have, wherever `declared` has a
  // `?`. Its arrays are Masked().
  Value* Conform(Value& value, Value& model, Shape declared);

 private:
  using Contents = InlineVector<Size, kMaxSizeElements>;

  Contents MovedContents(const refinement::Site& site);
  void SetContents(Value& value, List<Size> contents, bool may_replace);

  RunTimeSizes& sizes_;
  Arena& arena_;
};

}  // namespace picohlo::bounding

#endif  // PICOHLO_PASSES_BOUNDING_VALUES_H_
