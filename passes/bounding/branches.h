// The result of a conditional, whose branches may give it different bounds.
#ifndef PICOHLO_PASSES_BOUNDING_BRANCHES_H_
#define PICOHLO_PASSES_BOUNDING_BRANCHES_H_

#include "hlo/clone/instruction_map.h"
#include "passes/bounding/values.h"

namespace picohlo::bounding {

class Branches {
 public:
  Branches(RunTimeSizes& sizes, Values& values, Arena& arena)
      : sizes_(sizes), values_(values), arena_(arena), returned_(arena) {}

  // Notes what a new branch gives.
  void Record(const Computation& branch, Value& root) { returned_.Set(branch.parameter(0), &root); }
  // The conditional, with the greatest of its branches' bounds. Null if its result has no `?`.
  Value* Join(refinement::Site& site);

 private:
  Status Widen(Computation& branch, List<DimVector> bounds);
  Value* Unite(Value& result, List<Value*> roots);

  RunTimeSizes& sizes_;
  Values& values_;
  Arena& arena_;
  // By the branch's parameter.
  InstructionMap<Value*> returned_;
};

}  // namespace picohlo::bounding

#endif  // PICOHLO_PASSES_BOUNDING_BRANCHES_H_
