#ifndef PICOHLO_TOOLS_CLI_MODEL_H_
#define PICOHLO_TOOLS_CLI_MODEL_H_

#include <string>
#include <vector>

#include "hlo/ir/module.h"
#include "passes/refinement/refinement.h"
#include "tools/cli/options.h"
#include "tools/cli/support/reserved_arena.h"

namespace picohlo::cli {

// What a file says of an array before it is read.
struct ArraySizes {
  DimVector dims;
  // The elements, of a small array of integers.
  std::vector<int64_t> values;
};

// The module file of a command line, read and parsed. If it has symbolic sizes and there are
// inputs, it is specialised to theirs.
class Model {
 public:
  explicit Model(const Options& options);

  const Options& options() const { return options_; }
  const std::string& path() const { return options_.module; }
  const std::string& text() const { return text_; }
  Module& module() const { return *module_; }
  // The module's, which also holds the arrays that are read for it.
  Arena& arena() const { return module_->arena(); }
  // For all the arrays of the parameters, if the module was specialised to them; else none.
  List<InputShape> input_shapes() const { return input_shapes_; }

  // Gives the symbolic sizes of a freshly parsed copy the bounds of --dynamic, or the inputs'
  // sizes.
  Status Refine(Module& module) const;
  // A copy of the module as the file has it, after Refine().
  Module& Parse(Arena& arena) const;
  // Takes the sharding annotations out of module() or a copy, and extends TensorFlow's idioms, as
  // Compile() does.
  Module& ForEvaluator(Module& module) const;

 private:
  void Specialize();
  Module& Finished(Module& module) const;

  const Options& options_;
  std::string text_;
  ReservedArena arena_;
  Module* module_;
  std::vector<ArraySizes> sizes_;
  std::vector<InputShape> input_shapes_;
  bool is_refined_ = false;
};

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_MODEL_H_
