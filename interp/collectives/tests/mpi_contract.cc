// Run as four ranks. It fails if any of them finds a fault.
#include <cstdio>
#include <cstring>
#include <string>

#include "interp/collectives/mpi_collectives.h"
#include "interp/collectives/tests/contract.h"

namespace picohlo {
namespace {

std::string CheckLeavingEarly(Status last) {
  MpiCollectives link;
  bool is_right = true;
  if (link.partition() != 2) {
    is_right = !link.Agree(test::Swap(link, {2}, 1 << 18)).ok() && !link.Agree(OkStatus()).ok();
  }
  const Status status = link.Leave(link.partition() == 2 ? last : OkStatus());
  is_right = is_right && std::strstr(status.message(), last.message()) != nullptr;
  return is_right ? "" : "a rank that leaves early goes unnoticed\n";
}

std::string Check() {
  MpiCollectives link;
  if (link.partition_count() != test::kContractPartitions) return "it needs four ranks\n";
  std::string faults = test::CheckContract(link, [] { MPI_Barrier(MPI_COMM_WORLD); });
  faults += CheckLeavingEarly(OkStatus());
  return faults + CheckLeavingEarly({StatusCode::kNotFound, "no weights"});
}

}  // namespace
}  // namespace picohlo

int main(int argc, char** argv) {
  int thread_level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
  const std::string faults = picohlo::Check();
  std::fputs(faults.c_str(), stderr);
  MPI_Finalize();
  return faults.empty() ? 0 : 1;
}
