// What a caller says about lowering.
#ifndef PICOHLO_INTERP_LOWER_SCHEDULE_OPTIONS_H_
#define PICOHLO_INTERP_LOWER_SCHEDULE_OPTIONS_H_

#include <string_view>

#include "hlo/base/function_ref.h"
#include "interp/api/custom_call.h"
#include "interp/runtime/target.h"

namespace picohlo {

class WeightStore;

struct LowerOptions {
  // The most tasks that a step is split into. It changes no result.
  int threads = 1;
  List<CustomCall> custom_calls;
  // For a module with unranked or unbounded arrays: the most elements that one may have in a run.
  int64_t max_elements = 0;
  // Where packed weights go, to be shared with other programs. By default, into the program.
  WeightStore* weight_store = nullptr;
  // The store tells weights apart by hashing them. Any number but 0 saves that, and is a promise:
  // all programs that are compiled with this number and this store bind the same weights.
  int64_t weights_id = 0;
  // Reads bound weights where they lie, with no copy: they must then outlive the program.
  bool weights_in_place = false;
  // Says that inputs may end in padding, as with size bindings. Run() then checks no elements.
  bool padded_inputs = false;
  // Lets kSmallArraysKernels, if it is listed, take runs of ops on small arrays.
  bool unroll_small_arrays = true;
  // Keeps Program::step_infos().
  bool describe_steps = false;
  // Leaves out the kernels that need more than the platform's baseline. It changes no result.
  bool baseline_kernels = false;
  // Called with the name of a kernel family, such as "f32_math", each time that it is needed.
  FunctionRef<void(std::string_view)> on_family;
};

// The one block of memory that holds all the constants of images that are to be stored.
class ConstantBlock {
 public:
  virtual const std::byte* start() const = 0;
  // Gives `bytes` bytes in the block, with the contents that `fill` writes over zeros.
  virtual StatusOr<const std::byte*> Add(int64_t bytes, size_t alignment,
                                         FunctionRef<void(std::byte*)> fill) = 0;

 protected:
  ~ConstantBlock() = default;
};

// Where an image is to run.
struct Destination {
  Target target;
  // Without it, constants lie in the persistent arena, the weight store or the caller's weights.
  ConstantBlock* constants = nullptr;
  // See Schedule::host_isa().
  Isa host_isa = target.isa();
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_SCHEDULE_OPTIONS_H_
