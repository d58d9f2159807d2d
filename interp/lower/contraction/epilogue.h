// The elementwise ops after a contraction that its kernel applies.
#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_EPILOGUE_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_EPILOGUE_H_

#include "interp/kernels/contraction/kernels.h"
#include "interp/lower/contraction/contraction.h"
#include "interp/lower/lowering.h"

namespace picohlo {

struct EpilogueMatch {
  // All but the addresses.
  Epilogue epilogue;
  const Instruction* bias = nullptr;
  const Instruction* residuals[Epilogue::kMaxResiduals] = {};
  const Instruction* channel_scales = nullptr;
  // The last op that it covers, or the contraction's own.
  const Instruction* last = nullptr;
};

// Whether every element is one known number, other than NaN.
bool IsSplat(Lowering& lowering, const Instruction* value, double& number);

// Claims the longest chain that the kernels can apply, and gives its end.
const Instruction* ClaimEpilogue(Lowering& lowering, const Contraction& contraction);

// The chain that ClaimEpilogue() ended at `last`.
EpilogueMatch ClaimedEpilogue(Lowering& lowering, const Contraction& contraction,
                              const Instruction& last);

// What ClaimEpilogue() would take if no op were claimed.
inline EpilogueMatch LongestEpilogue(Lowering& lowering, const Contraction& contraction) {
  // No chain of users comes to an operand.
  return ClaimedEpilogue(lowering, contraction, *contraction.op->operand(0));
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_EPILOGUE_H_
