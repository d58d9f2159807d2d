#ifndef PICOHLO_INTERP_RUNTIME_CHECK_IMAGE_H_
#define PICOHLO_INTERP_RUNTIME_CHECK_IMAGE_H_

#include <cstddef>

#include "hlo/base/list.h"

namespace picohlo {

// Says whether these bytes, which are aligned to kImageAlignment, hold an Image whose tables can be
// loaded and described safely. It does not look inside the parameters of steps.
bool HasValidTables(List<std::byte> bytes);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_CHECK_IMAGE_H_
