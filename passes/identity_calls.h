#ifndef PICOHLO_PASSES_IDENTITY_CALLS_H_
#define PICOHLO_PASSES_IDENTITY_CALLS_H_

#include "passes/pass.h"

namespace picohlo {

// Replaces by a `copy` each custom call that gives its operand and only advises XLA on its layout,
// its memory or the propagation of shardings. The copy keeps the call's sharding. Refining or
// bounding symbolic shapes does this too.
StatusOr<bool> ReplaceIdentityCalls(Module& module);

inline constexpr Pass kIdentityCalls = MakePass<ReplaceIdentityCalls>(
    "identity-calls", "Turns custom calls that are hints on layout or placement into copies");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_IDENTITY_CALLS_H_
