// Bounds for symbolic sizes: a module with `?` dimensions becomes one with `<=` dimensions, which
// serves every size up to the bounds. See docs/dynamic_shapes.md.
#ifndef PICOHLO_PASSES_BOUNDING_BOUNDING_H_
#define PICOHLO_PASSES_BOUNDING_BOUNDING_H_

#include "hlo/ir/module.h"
#include "passes/dynamic/options.h"
#include "passes/refinement/refinement.h"

namespace picohlo {

// Does what RefineShapes() does, but each marked dimension gets its bound, as does each dimension
// that shares a variable with it. `inputs` fix the other `?` dimensions, and are ignored for these.
// The module's shape assertions are then checked on each run.
//
// An op that cannot work at run-time sizes is UNIMPLEMENTED, and a size that does not follow from
// the inputs' is FAILED_PRECONDITION. After an error the module must not be used.
Status BoundShapes(Module& module, List<DynamicMark> marks, List<InputShape> inputs = {});

}  // namespace picohlo

#endif  // PICOHLO_PASSES_BOUNDING_BOUNDING_H_
