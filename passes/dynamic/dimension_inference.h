#ifndef PICOHLO_PASSES_DYNAMIC_DIMENSION_INFERENCE_H_
#define PICOHLO_PASSES_DYNAMIC_DIMENSION_INFERENCE_H_

#include <string_view>

#include "hlo/build/builder.h"
#include "passes/dynamic/dimension_sizes.h"
#include "passes/dynamic/options.h"

namespace picohlo {

// A condition on two s32[] sizes that only a run can check.
struct SizeAssertion {
  // A pred[].
  Instruction* holds = nullptr;
  // Names the op, and leads up to the two sizes. It lasts only for the generator's call.
  std::string_view message;
  Instruction* first = nullptr;
  Instruction* second = nullptr;
};

struct DimensionInferenceOptions {
  ShapeCheck shape_check = ShapeCheck::kRunTime;
  // Sets the sizes of a custom call that has dynamic operands, or says that it cannot. Without it,
  // such a call is UNIMPLEMENTED. If it sets none, a `<=` result brings its own.
  FunctionRef<Status(Instruction* call, DimensionSizes& sizes)> custom_call_handler;
  // Builds what fails a run. Without it that is an AssertSizes custom call. Whatever the
  // `shape_check`, it is also used for sizes that may be out of range.
  FunctionRef<void(Builder& b, const SizeAssertion& assertion)> assertion_generator;
};

// Some shape has a `<=`, or some op sets or gets a size.
bool HasDynamicDimensions(const Module& module);

// Works out the size of every dynamic dimension that the entry reaches. A dimension is dynamic if
// its operands make it so, whatever its shape declares. The module keeps its meaning, and gains the
// instructions that compute and check the sizes:
// - PadToStatic follows each value that brings its own sizes, and get-dimension-size goes;
// - loops and branches get callees of their own, which take and give sizes after their values;
// - calls, batch norm and the Dynamic* custom calls become the ops that they stand for.
// The sizes may have no uses yet, so `sizes` is valid only until dead code is removed.
Status InferDimensions(Module& module, const DimensionInferenceOptions& options,
                       DimensionSizes& sizes);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_DYNAMIC_DIMENSION_INFERENCE_H_
