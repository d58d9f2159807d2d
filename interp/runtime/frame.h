// What a kernel sees of a run: its operands' memory, the caller's threads, and a way to fail.
#ifndef PICOHLO_INTERP_RUNTIME_FRAME_H_
#define PICOHLO_INTERP_RUNTIME_FRAME_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/function_ref.h"
#include "hlo/base/status.h"
#include "interp/api/custom_call.h"
#include "interp/api/run_options.h"
#include "interp/runtime/image.h"
#include "interp/runtime/kernel.h"

namespace picohlo {

// An image, with what it imports.
struct LinkedImage {
  const Image* image = nullptr;
  // They are indexed by a KernelRef's number.
  const AnyFunction* functions = nullptr;
  const BoundCall* calls = nullptr;
};

class Frame : public PartReader {
 public:
  Frame(const LinkedImage& code, const uintptr_t* spaces, char* message, const RunOptions& options)
      : PartReader(code.image),
        code_(code),
        spaces_(spaces),
        message_(message),
        options_(&options) {}

  using PartReader::Get;
  // It gives null for an empty reference.
  template <typename Function>
  Function Get(KernelRef<Function> ref) const {
    return reinterpret_cast<Function>(code_.functions[ref.number]);
  }
  const BoundCall& custom_call(int index) const { return code_.calls[index]; }

  template <typename T = std::byte>
  T* At(const Address& address) const {
    return reinterpret_cast<T*>(spaces_[address.space] + static_cast<uintptr_t>(address.offset));
  }

  const RunOptions& options() const { return *options_; }

  // Calls `task(i)` for each i below `task_count`, perhaps at once on the caller's threads. Tasks
  // use nothing of the frame but At(), Get(), options() and loop_iterations().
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

  LinkedImage code_;
  const uintptr_t* spaces_;
  char* message_;
  const RunOptions* options_;
  int next_step_ = 0;
  uint64_t loop_iterations_ = 0;
  Status status_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_FRAME_H_
