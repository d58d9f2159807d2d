// The one list of passes, which `picohlo opt` and `picohlo plan` read. Its rows are in
// passes/BUILD, and in sharding/BUILD for the folder that builds on this one.
#ifndef PICOHLO_PASSES_REGISTRY_H_
#define PICOHLO_PASSES_REGISTRY_H_

#include <string_view>

#include "passes/pass.h"

namespace picohlo {

// What a program writes to link one pass alone.
struct PassLink {
  // A Bazel label, such as "//passes:dce".
  std::string_view target;
  // A C++ expression, such as "kDce".
  std::string_view constant;
};

// The two lists correspond item by item, and are sorted by the passes' names.
struct PassRegistry {
  List<Pass> passes;
  List<PassLink> links;
};

// It is defined by //passes:registry, which links every pass of this folder.
PassRegistry RegisteredPasses();

}  // namespace picohlo

#endif  // PICOHLO_PASSES_REGISTRY_H_
