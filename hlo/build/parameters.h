// Changes to the list of the entry's parameters.
#ifndef PICOHLO_HLO_BUILD_PARAMETERS_H_
#define PICOHLO_HLO_BUILD_PARAMETERS_H_

#include "hlo/ir/module.h"

namespace picohlo {

// Its shape is static, and no result can depend on it: it is at most passed to calls that have no
// use for it.
bool CanBeLeftOut(const Instruction& parameter);

// Numbers the entry's parameters in this order, as new instructions. Those that are left out have
// no uses, and are removed. No parameter is a tuple.
Status ReorderParameters(Module& module, List<Instruction*> order);

}  // namespace picohlo

#endif  // PICOHLO_HLO_BUILD_PARAMETERS_H_
