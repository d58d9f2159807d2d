#include "tools/cli/execute.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>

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

}  // namespace

Outcome Execute(const CommandLine& line) {
  Outcome outcome;
  try {
    ReturnToCallersDirectory();
    line.command(line.options);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw Failure(StatusCode::kFailedPrecondition, "standard output", std::strerror(errno));
    }
    return outcome;
  } catch (const Failure& failure) {
    outcome = {failure.code(), failure.what()};
  } catch (const std::bad_alloc&) {
    outcome = {StatusCode::kResourceExhausted, "RESOURCE_EXHAUSTED: out of memory"};
  } catch (const std::exception& error) {
    outcome = {StatusCode::kInternal, error.what()};
  }
  PrintError(outcome.error);
  return outcome;
}

}  // namespace picohlo::cli
