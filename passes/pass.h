#ifndef PICOHLO_PASSES_PASS_H_
#define PICOHLO_PASSES_PASS_H_

#include <string_view>

#include "hlo/ir/module.h"

namespace picohlo {

// A rewrite of a verified module that leaves it valid, and says whether it changed anything. It
// allocates from the module's arena. After an error the module must not be used.
struct Pass {
  StatusOr<bool> Run(Module& module) const { return run(module, options); }

  // For `picohlo opt`.
  std::string_view name;
  std::string_view summary;
  StatusOr<bool> (*run)(Module& module, const void* options) = nullptr;
  // Of a pass that has any. They outlive the Pass.
  const void* options = nullptr;
};

// The Pass of a function with no options.
template <StatusOr<bool> (*Function)(Module&)>
constexpr Pass MakePass(std::string_view name, std::string_view summary) {
  return {name, summary, [](Module& module, const void*) { return Function(module); }};
}

}  // namespace picohlo

#endif  // PICOHLO_PASSES_PASS_H_
