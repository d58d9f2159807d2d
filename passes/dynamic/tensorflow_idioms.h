#ifndef PICOHLO_PASSES_DYNAMIC_TENSORFLOW_IDIOMS_H_
#define PICOHLO_PASSES_DYNAMIC_TENSORFLOW_IDIOMS_H_

#include "passes/pass.h"

namespace picohlo {

// TensorFlow writes `where` and `unique` as if their operand were at its bound. Where it is
// dynamic, their slices have sizes that disagree, or lie past the end. This extends the operand
// with zeros for those parts alone, so that sizes which differ anywhere else are still an error.
StatusOr<bool> ExtendTensorFlowIdioms(Module& module);

inline constexpr Pass kTensorFlowIdioms = MakePass<ExtendTensorFlowIdioms>(
    "tensorflow-idioms",
    "Runs the parts of tf.where and tf.unique that assume the bound at the bound");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_DYNAMIC_TENSORFLOW_IDIOMS_H_
