// The walk over a module, and what the rule of one op sees of it.
#ifndef PICOHLO_PASSES_DYNAMIC_INFERENCE_WALKER_H_
#define PICOHLO_PASSES_DYNAMIC_INFERENCE_WALKER_H_

#include <cstdint>

#include "hlo/clone/instruction_map.h"
#include "passes/dynamic/dimension_inference.h"
#include "passes/dynamic/support/size_builder.h"

namespace picohlo::dynamic {

class Walker {
 public:
  Walker(Module& module, const DimensionInferenceOptions& options, DimensionSizes& sizes);

  Status Run();
  // Infers the instructions from `first` on. Those before it have their sizes.
  Status Walk(Computation& computation, Instruction* first);

  const DimensionInferenceOptions& options;
  DimensionSizes& sizes;
  SizeMemo memo;
  // One more than a bound that a size is known to be within.
  InstructionMap<int64_t> limits;
  // The constants with which set-dimension-size makes a dimension static again.
  InstructionMap<bool> static_marks;

 private:
  bool IsDynamicWithin(const Computation* callee) const;
  bool CallsDynamic(const Instruction* op) const;
  // Gives the instruction to go on with.
  StatusOr<Instruction*> Visit(Instruction* op);
  Status InferScalarCallees(Instruction* op);
  void MergeArithmetic(Instruction* op);

  Module& module_;
  // By the id of each computation that the module had at first.
  Vector<bool> dynamic_within_;
};

// One op being inferred. Errors stick to the builder, which adds ahead of the op.
class Site {
 public:
  Site(Walker& its_walker, Instruction* its_op)
      : walker(its_walker), op(its_op), b(Builder::Before(its_op), &its_walker.memo) {}

  const Sizes& In(int operand) const { return walker.sizes.Of(op->operand(operand)); }
  Dims Bounds(int operand) const { return op->operand(operand)->dims(); }
  // The sizes of every array of the result.
  void Give(const Sizes& sizes);

  // The size of a dimension that two arrays share. A static one is cut to a dynamic one.
  Instruction* Agree(Instruction* first, Instruction* second);
  Sizes AgreeOperands(int first, int count);
  // The same for a binary op, where a size of 1 broadcasts.
  Instruction* AgreeOrBroadcast(Instruction* first, Instruction* second);
  // Gives an operand these sizes, so that the padder need only look at it.
  void Conform(int operand, const Sizes& sizes);

  // A run fails with "<op>: <what> <first> and <second>" unless `holds`.
  void Require(Instruction* holds, const char* what, Instruction* first, Instruction* second);
  void RequireAtLeast(Instruction* size, int64_t least, const char* what);
  void RequireInRange(Instruction* size, int64_t bound);
  void Refuse(const char* what) { b.Update(Unimplemented(b, what, " cannot be dynamic")); }

  Walker& walker;
  Instruction* op;
  SizeBuilder b;

 private:
  bool MayDifferAtRunTime();
};

// The rules of ops that have a dynamic operand, or that set a size.
void InferOp(Site& site);
void InferReshape(Site& site);
void InferDynamicReshape(Site& site);
void InferGather(Site& site);
void InferScatter(Site& site);
void InferDynamicSlice(Site& site);
void InferDot(Site& site);
void InferConvolution(Site& site);
void InferReduceWindow(Site& site);
void InferSelectAndScatter(Site& site);

// These give the value, with its sizes, that replaces the op.
StatusOr<Instruction*> InferWhile(Walker& walker, Instruction* loop);
StatusOr<Instruction*> InferConditional(Walker& walker, Instruction* conditional);

// It is one of the custom calls that Expand() knows.
bool IsSizeCall(const Instruction* op);
// Builds simpler dynamic ops, yet to be inferred, that do what `op` does. Null if it is simple.
Instruction* Expand(Walker& walker, SizeBuilder& b, Instruction* op);

}  // namespace picohlo::dynamic

#endif  // PICOHLO_PASSES_DYNAMIC_INFERENCE_WALKER_H_
