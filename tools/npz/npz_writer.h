#ifndef PICOHLO_TOOLS_NPZ_NPZ_WRITER_H_
#define PICOHLO_TOOLS_NPZ_NPZ_WRITER_H_

#include <string>

#include "hlo/base/arena.h"
#include "hlo/types/literal.h"

namespace picohlo {

// Writes arr_0, arr_1 and so on, as numpy.savez does, with no copy of them in memory. The same
// arrays give the same bytes. WriteFile() says how the file is replaced.
Status WriteNpz(const std::string& path, List<Literal> arrays, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_TOOLS_NPZ_NPZ_WRITER_H_
