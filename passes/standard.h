#ifndef PICOHLO_PASSES_STANDARD_H_
#define PICOHLO_PASSES_STANDARD_H_

#include "passes/pass.h"

namespace picohlo {

// What Compile() runs after BindWeights(), in order. Some passes come more than once.
List<Pass> StandardPasses();

// Every pass once, sorted by name.
List<Pass> AllPasses();

}  // namespace picohlo

#endif  // PICOHLO_PASSES_STANDARD_H_
