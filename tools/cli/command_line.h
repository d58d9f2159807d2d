#ifndef PICOHLO_TOOLS_CLI_COMMAND_LINE_H_
#define PICOHLO_TOOLS_CLI_COMMAND_LINE_H_

#include "tools/cli/options.h"

namespace picohlo::cli {

// The exit status for a wrong command line.
inline constexpr int kUsageError = 2;

struct CommandLine {
  // Null if help or a usage error has been printed, and the process is to end with `exit_status`.
  void (*command)(const Options&) = nullptr;
  Options options;
  int exit_status = 0;
};

CommandLine ParseCommandLine(int argc, const char* const* argv);

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_COMMAND_LINE_H_
