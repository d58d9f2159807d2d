// Rebuilding shapes and values leaf by leaf. Leaves are numbered as by Shape::ForEachLeaf().
#ifndef PICOHLO_PASSES_DYNAMIC_SUPPORT_LEAVES_H_
#define PICOHLO_PASSES_DYNAMIC_SUPPORT_LEAVES_H_

#include "hlo/build/builder.h"

namespace picohlo::dynamic {

// Some array in it has a `<=` dimension and no `?`.
bool HasBoundedDims(Shape shape);

// `shape` with what `mask` gives as the dynamic dimensions of each bounded array.
Shape WithMasks(Builder& b, Shape shape, FunctionRef<DimMask(Shape, int leaf)> mask, int first = 0);

// `value` with what `change` makes of each leaf.
Instruction* MapLeaves(Builder& b, Instruction* value,
                       FunctionRef<Instruction*(Instruction*, int leaf)> change, int first = 0);

// Gives the uses that `op` has now, and its being the root, to what `build` makes of it.
Status Interpose(Builder& b, Instruction* op, FunctionRef<Instruction*()> build);

// Adds just after `op`.
inline Builder After(Instruction* op) {
  return op->next() != nullptr ? Builder::Before(op->next()) : Builder(op->parent());
}

}  // namespace picohlo::dynamic

#endif  // PICOHLO_PASSES_DYNAMIC_SUPPORT_LEAVES_H_
