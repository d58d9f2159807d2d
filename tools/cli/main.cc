#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>

#include "tools/cli/command_line.h"
#include "tools/cli/support/failure.h"

namespace picohlo::cli {
namespace {

// `bazel run` starts a program in its runfiles, where the user's relative paths mean nothing.
void ReturnToCallersDirectory() {
  const char* directory = std::getenv("BUILD_WORKING_DIRECTORY");
  if (directory != nullptr && chdir(directory) != 0) {
    throw Failure(StatusCode::kNotFound, directory, std::strerror(errno));
  }
}

int Main(int argc, const char* const* argv) {
  const CommandLine line = ParseCommandLine(argc, argv);
  if (line.command == nullptr) return line.exit_status;
  ReturnToCallersDirectory();
  line.command(line.options);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Failure(StatusCode::kFailedPrecondition, "standard output", std::strerror(errno));
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace picohlo::cli

int main(int argc, char** argv) {
  try {
    return picohlo::cli::Main(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("RESOURCE_EXHAUSTED: out of memory\n", stderr);
  } catch (const std::exception& error) {
    picohlo::cli::PrintError(error.what());
  }
  return EXIT_FAILURE;
}
