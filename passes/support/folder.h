// What constant folding folds, and its budget, apart from how an op is evaluated.
#ifndef PICOHLO_PASSES_SUPPORT_FOLDER_H_
#define PICOHLO_PASSES_SUPPORT_FOLDER_H_

#include "hlo/ir/module.h"
#include "hlo/types/literal.h"

namespace picohlo {

// Gives the value of an op, in `arena`. After an error the op is left as it is.
using OpEvaluator = StatusOr<Literal> (*)(const Instruction& op, List<Literal> operands,
                                          Arena& arena);

// As FoldConstants().
StatusOr<bool> FoldWith(Module& module, OpEvaluator evaluator);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_SUPPORT_FOLDER_H_
