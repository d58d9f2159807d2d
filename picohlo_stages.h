// The stages of Compile(), for the facade's other sources.
#ifndef PICOHLO_PICOHLO_STAGES_H_
#define PICOHLO_PICOHLO_STAGES_H_

#include "picohlo.hpp"

namespace picohlo {

// What Lower() takes besides the module.
struct Optimized {
  LowerOptions lower;
  List<std::string_view> output_names;
};

// Runs the passes on a verified module, with options that ResolveNames() gave. If it is to share
// its weights with other programs, no pass cuts them to suit its own sizes.
StatusOr<Optimized> Optimize(Module& module, const CompileOptions& options, bool shares_weights);

}  // namespace picohlo

#endif  // PICOHLO_PICOHLO_STAGES_H_
