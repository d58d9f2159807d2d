#ifndef PICOHLO_TOOLS_CLI_COMPILED_FILE_H_
#define PICOHLO_TOOLS_CLI_COMPILED_FILE_H_

#include <cstddef>
#include <span>

#include "hlo/base/arena.h"
#include "tools/cli/options.h"

namespace picohlo::cli {

// The stored file, in `arena`, of the module and the entries that the options name.
std::span<const std::byte> CompileFile(const Options& options, Arena& arena);

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_COMPILED_FILE_H_
