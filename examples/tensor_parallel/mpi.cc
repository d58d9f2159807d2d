// Usage: mpirun -np N mpi
// Runs the block with a rank for each partition.
#include <cstdio>

#include "examples/tensor_parallel/block.h"
#include "interp/collectives/mpi_collectives.h"

namespace {

bool RunRank() {
  picohlo::MpiCollectives link;
  picohlo::example::Block block;
  const picohlo::Status status = link.Leave(block.CompileAndRun(link));
  if (status.ok()) {
    block.Print();
  } else {
    std::fprintf(stderr, "%s\n", status.message());
  }
  return status.ok();
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const bool ok = RunRank();
  MPI_Finalize();
  return ok ? 0 : 1;
}
