#ifndef PICOHLO_PASSES_MARK_DYNAMIC_H_
#define PICOHLO_PASSES_MARK_DYNAMIC_H_

#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "hlo/ir/module.h"
#include "passes/dynamic/options.h"

namespace picohlo {

// Makes dimensions of the entry's parameters dynamic, with their static sizes as the bounds, and
// follows them through the module, whose calls it inlines. Each reshape gets to know which of its
// dimensions holds a marked one. A broadcast, iota or weight is cut where it meets one.
//
// Where the module does not settle what is meant, it gives INVALID_ARGUMENT and names the
// instruction; docs/dynamic_shapes.md lists those places. With no marks it does nothing.
Status MarkDynamic(Module& module, List<DynamicMark> marks);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_MARK_DYNAMIC_H_
