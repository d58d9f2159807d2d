// The steps that choose which step is next. Programs are flat, so running needs no recursion.
#ifndef PICOHLO_INTERP_KERNELS_LOOP_CONTROL_H_
#define PICOHLO_INTERP_KERNELS_LOOP_CONTROL_H_

#include "interp/runtime/frame.h"

namespace picohlo {

struct Jump {
  int target = 0;
};
extern const StepKernel<Jump> kJumpKernel;
// The jump at the end of a loop's body, which counts against the run's limit.
extern const StepKernel<Jump> kRepeatKernel;

struct JumpUnless {
  Address predicate;
  int target = 0;
  Padding<4> padding;
};
extern const StepKernel<JumpUnless> kJumpUnlessKernel;

// Jumps to targets[index], for an s32 index; to the last target if there is no such one.
struct Switch {
  Address index;
  ImageList<int> targets;
};
extern const StepKernel<Switch> kSwitchKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LOOP_CONTROL_H_
