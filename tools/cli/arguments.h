// From .npz files to the parameters of a module's entry.
#ifndef PICOHLO_TOOLS_CLI_ARGUMENTS_H_
#define PICOHLO_TOOLS_CLI_ARGUMENTS_H_

#include <cstdint>
#include <vector>

#include "hlo/types/literal.h"
#include "sharding/layout/shard_layout.h"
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

// One partition's part of each array. With no layouts, the whole arrays.
struct Share {
  bool IsWhole(int array) const { return layouts.empty() || layouts[array].is_whole(); }

  List<ShardLayout> layouts;
  int partition = 0;
};

// Reads the files that the model's options name, and keeps the share of them in its arena.
Arguments LoadArguments(const Model& model, MissingInputs missing, const Share& share = {});

// The sizes of all the arrays, which the files must have.
std::vector<ArraySizes> ReadSizes(const Model& model);

// Arrays that are not cut are not copied.
Arguments CutArguments(const Model& model, const Arguments& whole, const Share& share,
                       Arena& arena);

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_ARGUMENTS_H_
