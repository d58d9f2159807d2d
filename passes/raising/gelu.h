#ifndef PICOHLO_PASSES_RAISING_GELU_H_
#define PICOHLO_PASSES_RAISING_GELU_H_

#include "passes/pass.h"

namespace picohlo {

// Replaces the arithmetic of `jax.nn.gelu` by a `gelu`, on arrays of 256 elements or more. It
// knows the form with `tanh`, and the exact form with `erfc` or with XLA's expansion of that.
StatusOr<bool> RaiseGelu(Module& module);

// Writes a bf16 or f16 GELU out again in f32, with constants that are not rounded to its own type.
StatusOr<bool> WidenGelu(Module& module);

inline constexpr Pass kGeluRaising =
    MakePass<RaiseGelu>("raise-gelu", "Writes the arithmetic of a GELU as one op");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_RAISING_GELU_H_
