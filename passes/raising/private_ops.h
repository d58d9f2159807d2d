#ifndef PICOHLO_PASSES_RAISING_PRIVATE_OPS_H_
#define PICOHLO_PASSES_RAISING_PRIVATE_OPS_H_

#include "hlo/base/list.h"
#include "hlo/ir/instruction.h"

namespace picohlo::raising {

// Whether one op on `inputs` may replace `last` and all the ops between them. Nothing else may need
// those ops, or they would be computed twice, and none may be dynamic or have a sharding. Splats of
// constants count as inputs.
bool ArePrivateOps(List<Instruction*> inputs, Instruction* last);

}  // namespace picohlo::raising

#endif  // PICOHLO_PASSES_RAISING_PRIVATE_OPS_H_
