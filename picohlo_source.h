// What a stored file keeps of an entry so that any later release can compile it again.
#ifndef PICOHLO_PICOHLO_SOURCE_H_
#define PICOHLO_PICOHLO_SOURCE_H_

#include "interp/lower/file_writer.h"
#include "interp/runtime/stored_file.h"
#include "picohlo.hpp"

namespace picohlo {

struct Source {
  std::string_view text;
  // Nothing in them goes by name: see ResolveNames().
  CompileOptions options;
  // See Optimize().
  bool shares_weights = false;
};

// `text` is where the file's tables hold the source's text, which entries may share.
StatusOr<ImageRef<void>> WriteSource(const Source& source, ImageText text, FileWriter& file);

// The source refers to the file, and to lists in `arena`.
StatusOr<Source> ReadSource(const StoredFile& file, ImageRef<void> ref, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_PICOHLO_SOURCE_H_
