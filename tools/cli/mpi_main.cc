// The command as an MPI job, whose ranks are the partitions.
#include <cstdlib>

#include "interp/collectives/mpi_collectives.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/execute.h"
#include "tools/cli/support/text.h"

namespace picohlo::cli {
namespace {

// Says why the command line is not one for these ranks, if it is not.
std::string Misfit(const CommandLine& line, int ranks) {
  if (line.command != RunCommand && line.command != BenchCommand) {
    return "only `run` and `bench` work under MPI";
  }
  const int given = line.options.partitions;
  if (given == 0 || given == ranks) return "";
  return Text("--partitions is ", given, ", but the job has ", Counted(ranks, "rank"));
}

int Main(int argc, const char* const* argv) {
  MpiCollectives ranks;
  CommandLine line = ParseCommandLine(argc, argv);
  if (line.command == nullptr) return line.exit_status;
  if (const std::string misfit = Misfit(line, ranks.partition_count()); !misfit.empty()) {
    PrintError(misfit);
    return kUsageError;
  }
  line.options.partitions = ranks.partition_count();
  line.options.ranks = &ranks;
  const Outcome outcome = Execute(line);
  return ranks.Leave({outcome.code, outcome.error.c_str()}).ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace picohlo::cli

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int status = picohlo::cli::Main(argc, argv);
  MPI_Finalize();
  return status;
}
