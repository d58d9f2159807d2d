// The steps that choose which step is next. Programs are flat, so running needs no recursion.
#ifndef PICOHLO_INTERP_KERNELS_LOOP_CONTROL_H_
#define PICOHLO_INTERP_KERNELS_LOOP_CONTROL_H_

#include "interp/runtime/frame.h"

namespace picohlo {

struct Jump {
  int target = 0;
};
void RunJump(const Jump& jump, Frame& frame);
// The jump at the end of a loop's body, which counts against the run's limit.
void RunRepeat(const Jump& jump, Frame& frame);

struct JumpUnless {
  Address predicate;
  int target = 0;
};
void RunJumpUnless(const JumpUnless& jump, Frame& frame);

// Jumps to targets[index], for an s32 index; to the last target if there is no such one.
struct Switch {
  Address index;
  List<int> targets;
};
void RunSwitch(const Switch& choice, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LOOP_CONTROL_H_
