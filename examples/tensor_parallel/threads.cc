// Usage: threads N
// Runs the block on N threads, and checks it against the block in one piece.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "examples/tensor_parallel/block.h"
#include "interp/collectives/thread_collectives.h"

namespace {

using picohlo::example::Block;

bool Run(std::vector<Block>& blocks) {
  picohlo::ThreadCollectives threads(static_cast<int>(blocks.size()));
  const picohlo::Status status = threads.Run(
      [&](picohlo::Collectives& link) { return blocks[link.partition()].CompileAndRun(link); });
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.message());
  return status.ok();
}

}  // namespace

int main(int argc, char** argv) {
  const long count = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (count < 1 || count > 8) {
    std::fputs("usage: threads N, for N from 1 to 8\n", stderr);
    return 2;
  }
  std::vector<Block> parts(count);
  std::vector<Block> whole(1);
  if (!Run(parts) || !Run(whole)) return 1;
  for (const Block& part : parts) part.Print();

  // The sums are taken in another order, so they round differently.
  for (size_t i = 0; i < whole[0].result().size(); ++i) {
    if (std::abs(parts[0].result()[i] - whole[0].result()[i]) < 1e-4F) continue;
    std::fprintf(stderr, "element %zu differs from that of the block in one piece\n", i);
    return 1;
  }
  return 0;
}
