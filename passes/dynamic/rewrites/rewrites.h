// The padder's rewrites, a file for each family. Each gives a static value that equals the op's
// within its sizes, whatever lies in its operands' padding: the op itself, if changing its operands
// is enough. Errors stick to the builder.
#ifndef PICOHLO_PASSES_DYNAMIC_REWRITES_REWRITES_H_
#define PICOHLO_PASSES_DYNAMIC_REWRITES_REWRITES_H_

#include "passes/dynamic/support/size_builder.h"

namespace picohlo::dynamic {

// An op that has a dynamic operand or result. All shapes are static by now.
struct Padded {
  const Sizes& In(int operand) const { return sizes.Of(op->operand(operand)); }
  const Sizes& Out() const { return sizes.Of(op); }
  void SetOperand(int operand, Instruction* value) const {
    if (b.ok()) op->SetOperand(operand, value);
  }

  const DimensionSizes& sizes;
  Instruction* op;
  SizeBuilder& b;
};

// masks.cc
Instruction* MaskOperands(const Padded& p);
// broadcast.cc
Instruction* RewriteBinary(const Padded& p);
// reshape.cc
Instruction* RewriteReshape(const Padded& p);
// movement.cc
Instruction* RewriteReverse(const Padded& p);
Instruction* RewriteConcatenate(const Padded& p);
Instruction* RewriteDynamicSlice(const Padded& p);
Instruction* RewriteDynamicUpdateSlice(const Padded& p);
// indexing.cc
Instruction* RewriteGather(const Padded& p);
Instruction* RewriteScatter(const Padded& p);
// sort.cc
Instruction* RewriteSort(const Padded& p);

}  // namespace picohlo::dynamic

#endif  // PICOHLO_PASSES_DYNAMIC_REWRITES_REWRITES_H_
