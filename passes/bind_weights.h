#ifndef PICOHLO_PASSES_BIND_WEIGHTS_H_
#define PICOHLO_PASSES_BIND_WEIGHTS_H_

#include "hlo/ir/module.h"
#include "hlo/types/literal.h"
#include "interp/api/run_options.h"

namespace picohlo {

// Gives the entry one parameter for each leaf of its parameters, named like `arg.0`, and then makes
// the first arrays among them constants. These view the bytes of `weights`, which are not read and
// must outlive the module; their attr::kWeightIndex is their number among the leaves. The other
// parameters keep their order, and their aliases.
Status BindWeights(Module& module, List<Literal> weights);

// The same from bare bytes, whose sizes and alignment it checks against the parameters.
Status BindWeightArrays(Module& module, List<InputArray> weights);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_BIND_WEIGHTS_H_
