#include "interp/kernels/loop/control.h"

namespace picohlo {

void RunJump(const Jump& jump, Frame& frame) { frame.Jump(jump.target); }

void RunRepeat(const Jump& jump, Frame& frame) {
  if (frame.CountIteration()) frame.Jump(jump.target);
}

void RunJumpUnless(const JumpUnless& jump, Frame& frame) {
  if (*frame.At<uint8_t>(jump.predicate) == 0) frame.Jump(jump.target);
}

void RunSwitch(const Switch& choice, Frame& frame) {
  const int32_t index = *frame.At<int32_t>(choice.index);
  const bool in_range = index >= 0 && index < choice.targets.size();
  frame.Jump(in_range ? choice.targets[index] : choice.targets.back());
}

}  // namespace picohlo
