#ifndef PICOHLO_PASSES_INLINING_H_
#define PICOHLO_PASSES_INLINING_H_

#include "passes/pass.h"

namespace picohlo {

// Replaces each `call` and `fusion` that the entry reaches by what it calls, and each `copy`
// and `add-dependency` by its operand. If the result would be above kMaxInstructions,
// it is refused before anything is copied.
StatusOr<bool> InlineCalls(Module& module);

inline constexpr Pass kInlining =
    MakePass<InlineCalls>("inline", "Inlines calls and fusions, and drops copies");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_INLINING_H_
