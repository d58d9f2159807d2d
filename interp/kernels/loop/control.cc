#include "interp/kernels/loop/control.h"

namespace picohlo {
namespace {

void RunJump(const Jump& jump, Frame& frame) { frame.Jump(jump.target); }

void RunRepeat(const Jump& jump, Frame& frame) {
  if (frame.CountIteration()) frame.Jump(jump.target);
}

void RunJumpUnless(const JumpUnless& jump, Frame& frame) {
  if (*frame.At<uint8_t>(jump.predicate) == 0) frame.Jump(jump.target);
}

void RunSwitch(const Switch& choice, Frame& frame) {
  const int32_t index = *frame.At<int32_t>(choice.index);
  const List<int> targets = frame.Get(choice.targets);
  frame.Jump(index >= 0 && index < targets.size() ? targets[index] : targets.back());
}

}  // namespace

PICOHLO_DEFINE_STEP(kJumpKernel, RunJump);
PICOHLO_DEFINE_STEP(kRepeatKernel, RunRepeat);
PICOHLO_DEFINE_STEP(kJumpUnlessKernel, RunJumpUnless);
PICOHLO_DEFINE_STEP(kSwitchKernel, RunSwitch);

}  // namespace picohlo
