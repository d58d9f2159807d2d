// The stages of Compile(), for the facade's other sources.
#ifndef PICOHLO_PICOHLO_STAGES_H_
#define PICOHLO_PICOHLO_STAGES_H_

#include "picohlo.hpp"

namespace picohlo {

// Runs the passes on a verified module, and gives the options to lower it with. If it is to share
// its weights with other programs, no pass cuts them to suit its own sizes.
StatusOr<LowerOptions> Optimize(Module& module, const CompileOptions& options, bool shares_weights);

}  // namespace picohlo

#endif  // PICOHLO_PICOHLO_STAGES_H_
