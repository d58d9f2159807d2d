#ifndef PICOHLO_PASSES_DYNAMIC_BIND_SIZES_H_
#define PICOHLO_PASSES_DYNAMIC_BIND_SIZES_H_

#include "hlo/ir/module.h"
#include "passes/dynamic/options.h"

namespace picohlo {

// Puts a set-dimension-size after the target of each binding, whose bound dimension becomes static
// in the entry's signature. Call it before BindWeights(), which renumbers the parameters.
Status BindSizes(Module& module, List<SizeBinding> bindings);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_DYNAMIC_BIND_SIZES_H_
