#include "tools/cli/commands/commands.h"
#include "tools/cli/compiled_file.h"
#include "tools/cli/support/failure.h"
#include "tools/cli/support/reserved_arena.h"
#include "tools/files/write_file.h"

namespace picohlo::cli {

void CompileCommand(const Options& options) {
  ReservedArena arena;
  const std::span<const std::byte> file = FileCompiler(options).Compile(options.strip, *arena);
  const auto produce = [&](AppendBytes append) {
    append({reinterpret_cast<const char*>(file.data()), file.size()});
    return OkStatus();
  };
  Check(WriteFile(options.output, produce, *arena), options.output);
}

}  // namespace picohlo::cli
