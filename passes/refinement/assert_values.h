#ifndef PICOHLO_PASSES_REFINEMENT_ASSERT_VALUES_H_
#define PICOHLO_PASSES_REFINEMENT_ASSERT_VALUES_H_

#include "passes/refinement/refinement.h"

namespace picohlo {

// For a module that was refined with these inputs. Refining builds in the `values` of an input,
// and this makes a run fail if that input holds others.
Status AssertInputValues(Module& module, List<InputShape> inputs);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_REFINEMENT_ASSERT_VALUES_H_
