#ifndef PICOHLO_TOOLS_CLI_MODEL_H_
#define PICOHLO_TOOLS_CLI_MODEL_H_

#include <string>

#include "hlo/ir/module.h"
#include "tools/cli/options.h"
#include "tools/cli/support/reserved_arena.h"

namespace picohlo::cli {

// The module file of a command line, read and parsed.
class Model {
 public:
  explicit Model(const Options& options);

  const Options& options() const { return options_; }
  const std::string& path() const { return options_.module; }
  const std::string& text() const { return text_; }
  Module& module() const { return *module_; }
  // The module's, which also holds the arrays that are read for it.
  Arena& arena() const { return module_->arena(); }

  // A copy of the module as the file has it, with the marks of --dynamic.
  Module& Parse(Arena& arena) const;
  // Takes the sharding annotations out of module() or a copy, as Compile() does, for the evaluator.
  Module& Unsharded(Module& module) const;

 private:
  const Options& options_;
  std::string text_;
  ReservedArena arena_;
  Module* module_;
};

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_MODEL_H_
