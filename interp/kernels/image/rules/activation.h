// The elementwise ops between two layers of a chain that no epilogue covers, such as swish.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_RULES_ACTIVATION_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_RULES_ACTIVATION_H_

#include "hlo/base/list.h"
#include "interp/kernels/image/chain.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// A value, then ops on it and on uniform constants, operands first. Nothing else uses any but the
// last.
using ActivationOps = InlineVector<const Instruction*, Activation::kMaxOps + 1>;

// Those that lead from `value` to one that only a convolution or a reduce-window uses, which may be
// `value` itself. False if there are none.
bool MatchActivation(Lowering& lowering, const Instruction* value, ActivationOps& ops);

Activation LowerActivation(Lowering& lowering, const ActivationOps& ops);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_RULES_ACTIVATION_H_
