#ifndef PICOHLO_PASSES_SUPPORT_REWRITER_H_
#define PICOHLO_PASSES_SUPPORT_REWRITER_H_

#include "hlo/build/builder.h"

namespace picohlo {

// Gives the value that is to replace `op`, or null, having built nothing, to leave it alone. The
// builder adds just ahead of `op`, and its errors need no checking.
using Rewrite = Instruction* (*)(Builder& b, Instruction* op);

// Offers every instruction to `rewrite`, operands first, and then what that builds. So no rewrite
// may undo another. What becomes dead is removed at once, which keeps counts of uses exact.
StatusOr<bool> ApplyRewrite(Module& module, Rewrite rewrite);
// The same for a rewrite that has state.
StatusOr<bool> ApplyRewrite(Module& module,
                            FunctionRef<Instruction*(Builder&, Instruction*)> rewrite);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_SUPPORT_REWRITER_H_
