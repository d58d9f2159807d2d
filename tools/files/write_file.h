#ifndef PICOHLO_TOOLS_FILES_WRITE_FILE_H_
#define PICOHLO_TOOLS_FILES_WRITE_FILE_H_

#include <string>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/function_ref.h"

namespace picohlo {

using AppendBytes = FunctionRef<void(std::string_view)>;

// Writes what `produce` appends. Symbolic links are followed. A regular file appears whole or not
// at all, whether an error or a signal ends the writing, and keeps the mode of the one that it
// replaces. A device, a pipe or a descriptor such as /dev/stdout is written as it is.
//
// It handles signals meanwhile, so only one thread may call it at a time. An error is in the arena.
Status WriteFile(const std::string& path, FunctionRef<Status(AppendBytes)> produce, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_TOOLS_FILES_WRITE_FILE_H_
