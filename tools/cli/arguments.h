// From .npz files to the parameters of a module's entry.
#ifndef PICOHLO_TOOLS_CLI_ARGUMENTS_H_
#define PICOHLO_TOOLS_CLI_ARGUMENTS_H_

#include <cstdint>
#include <vector>

#include "hlo/types/literal.h"
#include "tools/cli/model.h"

namespace picohlo::cli {

// The arrays of the parameters, with tuples flattened and tokens left out.
struct Arguments {
  List<Literal> weights() const { return List<Literal>(arrays).first(weight_count); }
  List<Literal> inputs() const { return List<Literal>(arrays).from(weight_count); }

  std::vector<Literal> arrays;
  int weight_count = 0;
};

// What becomes of the parameters after the weights, when there is no file of inputs.
enum class MissingInputs : uint8_t { kError, kSeeded, kLeftOut };

// Reads the files that the model's options name, into its arena.
Arguments LoadArguments(const Model& model, MissingInputs missing);

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_ARGUMENTS_H_
