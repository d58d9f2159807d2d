#include "interp/runtime/frame.h"

#include "hlo/base/float_environment.h"
#include "interp/api/cancel_flag.h"
#include "interp/api/collectives.h"

namespace picohlo {

void Frame::Parallel(int task_count, FunctionRef<void(int)> task) const {
  const ParallelFor& threads = options_->parallel_for;
  if (task_count < 2 || threads.run == nullptr) {
    for (int i = 0; i < task_count; ++i) task(i);
    return;
  }
  const auto run_task = [](void* argument, int index) {
    const ScopedFloatEnvironment environment;
    (*static_cast<FunctionRef<void(int)>*>(argument))(index);
  };
  threads.run(threads.context, task_count, run_task, &task);
}

inline bool Frame::MayGoOn() {
  if (!status_.ok()) return false;
  if (options_->cancel == nullptr || !options_->cancel->is_set()) return true;
  Cancel();
  return false;
}

bool Frame::CheckIteration() {
  const uint64_t limit = options_->max_loop_iterations;
  if (limit != 0 && loop_iterations_ > limit) {
    status_ = Fail(StatusCode::kDeadlineExceeded,
                   {"loops ran past max_loop_iterations, which is ", limit});
  }
  if (options_->collectives != nullptr && options_->collectives->HasFailed()) {
    status_ = Fail(StatusCode::kAborted, {"another partition has failed"});
  }
  return MayGoOn();
}

bool Frame::Run(int first_step, int end_step) {
  const int resume = next_step_;
  const List<Step> steps = Get(code_.image->steps);
  for (next_step_ = first_step; next_step_ < end_step && MayGoOn();) {
    const Step& step = steps[next_step_++];
    Get(step.run)(Get(step.parameters), *this);
  }
  next_step_ = resume;
  return status_.ok();
}

void Frame::RunObserved(int first_step, int end_step, FunctionRef<void(int)> after_step) {
  for (next_step_ = first_step; next_step_ < end_step && MayGoOn();) {
    const int index = next_step_++;
    const Step& step = Get(code_.image->steps)[index];
    Get(step.run)(Get(step.parameters), *this);
    after_step(index - first_step);
  }
}

Status Frame::Fail(StatusCode code, List<Piece> pieces) {
  if (status_.ok()) status_ = FormatStatus(message_, code, pieces);
  return status_;
}

}  // namespace picohlo
