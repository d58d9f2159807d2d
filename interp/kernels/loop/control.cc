#include "interp/kernels/loop/control.h"

#include "interp/api/collectives.h"

namespace picohlo {

void RunJump(const Jump& jump, Frame& frame) { frame.Jump(jump.target); }

void RunRepeat(const Jump& jump, Frame& frame) {
  const uint64_t limit = frame.options().max_loop_iterations;
  if (++frame.loop_iterations > limit && limit != 0) {
    static_cast<void>(frame.Fail(StatusCode::kDeadlineExceeded,
                                 {"loops ran past max_loop_iterations, which is ", limit}));
  }
  if (Collectives* link = frame.options().collectives; link != nullptr && link->HasFailed()) {
    static_cast<void>(frame.Fail(StatusCode::kAborted, {"another partition has failed"}));
  }
  frame.Jump(jump.target);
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
