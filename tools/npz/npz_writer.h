#ifndef PICOHLO_TOOLS_NPZ_NPZ_WRITER_H_
#define PICOHLO_TOOLS_NPZ_NPZ_WRITER_H_

#include <string>

#include "hlo/base/arena.h"
#include "hlo/types/literal.h"

namespace picohlo {

// Writes arr_0, arr_1 and so on, as numpy.savez does. The same arrays give the same bytes. A file
// appears whole or not at all; a device or a pipe is written in place.
Status WriteNpz(const std::string& path, List<Literal> arrays, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_TOOLS_NPZ_NPZ_WRITER_H_
