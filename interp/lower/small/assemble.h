// From a graph to the machine's ops: drops what is dead, merges some pairs of ops, and gives out
// registers.
#ifndef PICOHLO_INTERP_LOWER_SMALL_ASSEMBLE_H_
#define PICOHLO_INTERP_LOWER_SMALL_ASSEMBLE_H_

#include <cstdint>

#include "interp/lower/small/graph.h"

namespace picohlo::small {

struct Assembly {
  explicit Assembly(Arena& arena) : ops(arena), constants(arena) {}

  Vector<Op> ops;
  Vector<uint32_t> constants;
  int register_bytes = 0;
};

// Those of `pointers` that have `uses` afterwards are the program's, in this order. The graph gives
// up if the code is too large for the machine.
Assembly Assemble(Graph& graph, List<Node*> pointers);

}  // namespace picohlo::small

#endif  // PICOHLO_INTERP_LOWER_SMALL_ASSEMBLE_H_
