// Modules that are one long chain of ops, and what it takes to compile and run them.
#ifndef PICOHLO_TOOLS_HARDENING_CHAINS_H_
#define PICOHLO_TOOLS_HARDENING_CHAINS_H_

#include <cstddef>
#include <string>
#include <vector>

namespace picohlo::hardening {

struct ChainKind {
  std::string name;
  // Instructions from one f32[4,4], `<`, to the next, `>`. A '#' stands for the link's number.
  std::string link;
  // More computations for the links to call.
  std::string callees;
};

// The last has the links of all the others.
std::vector<ChainKind> ChainKinds();

struct ChainCost {
  // Empty if it compiled, ran, and gave what the reference evaluator gives.
  std::string fault;
  // Of the CPU, for parsing, compiling and one run.
  double seconds = 0;
  // The peaks of both arenas, and the workspace.
  size_t bytes = 0;
};

// Does all on a thread with a small stack.
ChainCost MeasureChain(const ChainKind& kind, int instruction_count, size_t stack_kib = 64);

}  // namespace picohlo::hardening

#endif  // PICOHLO_TOOLS_HARDENING_CHAINS_H_
