// What a kernel sees of a run: its operands' memory, the caller's threads, and a way to fail.
#ifndef PICOHLO_INTERP_RUNTIME_FRAME_H_
#define PICOHLO_INTERP_RUNTIME_FRAME_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/function_ref.h"
#include "hlo/base/status.h"
#include "interp/api/run_options.h"

namespace picohlo {

// An operand of a step: an offset in one of the run's spaces.
struct Address {
  // Constants and packed weights, for which the offset is the address itself.
  static constexpr uint32_t kAbsolute = 0;
  static constexpr uint32_t kWorkspace = 1;
  // The inputs, then the outputs, have a space each.
  static constexpr uint32_t kFirstArgument = 2;

  uint32_t space = kAbsolute;
  uintptr_t offset = 0;
};

class Frame;

// One kernel call, with all that could be worked out while compiling.
struct Step {
  void (*run)(const void* parameters, Frame& frame);
  const void* parameters;
};

// The steps of a computation that a kernel calls, such as a comparator. The kernel writes the
// parameters' elements, calls Frame::Call(), and reads the results'.
struct Callee {
  int first_step = 0;
  int end_step = 0;
  const Address* parameters = nullptr;
  const Address* results = nullptr;
};

class Frame {
 public:
  Frame(const Step* steps, const uintptr_t* spaces, char* message, const RunOptions& options)
      : steps_(steps), spaces_(spaces), message_(message), options_(&options) {}

  template <typename T = std::byte>
  T* At(const Address& address) const {
    return reinterpret_cast<T*>(spaces_[address.space] + address.offset);
  }

  const RunOptions& options() const { return *options_; }

  // Calls `task(i)` for each i below `task_count`, perhaps at once on the caller's threads. Tasks
  // use nothing of the frame but At(), options() and loop_iterations().
  void Parallel(int task_count, FunctionRef<void(int)> task) const;

  // Runs the steps of a range, and says whether the run may go on.
  bool Run(int first_step, int end_step);
  // The same, and tells `after_step` each one's position in the range.
  void RunObserved(int first_step, int end_step, FunctionRef<void(int)> after_step);
  bool Call(const Callee& callee) { return Run(callee.first_step, callee.end_step); }
  // Counts a trip of a loop against the run's limit, and says whether the run may go on.
  bool CountIteration() {
    const uint64_t limit = options_->max_loop_iterations;
    return (loop_iterations_++ <= limit - 1 && options_->cancel == nullptr &&
            options_->collectives == nullptr) ||
           CheckIteration();
  }
  // The trips of all loops so far.
  uint64_t loop_iterations() const { return loop_iterations_; }
  // Makes `step` the next one.
  void Jump(int step) { next_step_ = step; }

  // Ends the run once this step returns. See InvalidArgument().
  Status Fail(StatusCode code, List<Piece> pieces);
  void Cancel() { status_ = Status(StatusCode::kCancelled, "the run was cancelled"); }
  Status status() const { return status_; }

  // The caller's arrays, for the kernels that read and give actual dimensions.
  List<InputArray> inputs;
  List<OutputArray> outputs;

  // How many `rng` ops have run.
  uint64_t rng_calls = 0;

 private:
  bool MayGoOn();
  bool CheckIteration();

  const Step* steps_;
  const uintptr_t* spaces_;
  char* message_;
  const RunOptions* options_;
  int next_step_ = 0;
  uint64_t loop_iterations_ = 0;
  Status status_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_FRAME_H_
