// The elementwise ops that a kernel can apply to the sums of a dot or a convolution.
//
// The computation of a `fused-contraction` is a contraction of its first two parameters, and then
// such an epilogue, whose other operands are parameters too. This is the one definition of that
// form: the pass that raises the op finds its extent with it, and lowering reads its parts.
#ifndef PICOHLO_HLO_ANALYSIS_EPILOGUE_H_
#define PICOHLO_HLO_ANALYSIS_EPILOGUE_H_

#include "hlo/base/function_ref.h"
#include "hlo/ir/computation.h"

namespace picohlo {

// Gives the constant that has all the elements of an array, or null if it knows none.
using ConstantFinder = FunctionRef<const Instruction*(const Instruction*)>;

// A sum is scaled, gains a bias and then residuals, and is bounded or requantised.
struct EpilogueOps {
  static constexpr int kMaxResiduals = 2;
  // This counts the contraction too.
  static constexpr int kMaxOps = 16;

  // It is the contraction itself if there is no epilogue.
  const Instruction* last = nullptr;
  // A float sum is multiplied by `channel_scales`, or if that is null by `uniform_scale`.
  bool has_scale = false;
  // An s32 sum becomes f32, is scaled in the same way, is rounded and bounded, and becomes s8.
  bool requantize = false;
  bool has_low = false;
  bool has_high = false;
  int residual_count = 0;
  // These two have an element for each output channel.
  const Instruction* channel_scales = nullptr;
  const Instruction* bias = nullptr;
  const Instruction* residuals[kMaxResiduals] = {};
  double uniform_scale = 1;
  double low = 0;
  double high = 0;
};

// The longest epilogue among the sole users of a contraction, whose result has its output channels
// along the dimensions `channels`. If it is that of `fused`, the arrays lie outside that op.
EpilogueOps MatchEpilogue(const Instruction& contraction, Dims channels, ConstantFinder constants,
                          const Instruction* fused = nullptr);

// The dot or convolution that `op` is, or that a `fused-contraction` starts with; otherwise null.
// Either way its operands have the values of the first two of `op`.
const Instruction* ContractionOf(const Instruction& op);

// Whether every element is one known number, other than NaN.
bool IsKnownNumber(const Instruction* value, ConstantFinder constants, double& number);

// The operand of a broadcast that varies along exactly these dimensions, in order; otherwise null.
const Instruction* BroadcastAlong(const Instruction* value, Dims dims);

}  // namespace picohlo

#endif  // PICOHLO_HLO_ANALYSIS_EPILOGUE_H_
