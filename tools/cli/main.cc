#include <cstdlib>

#include "tools/cli/execute.h"

int main(int argc, char** argv) {
  const picohlo::cli::CommandLine line = picohlo::cli::ParseCommandLine(argc, argv);
  if (line.command == nullptr) return line.exit_status;
  return picohlo::cli::Execute(line).code == picohlo::StatusCode::kOk ? EXIT_SUCCESS : EXIT_FAILURE;
}
