// For tests that look at a program, or run it by hand.
#ifndef PICOHLO_TOOLS_TESTING_COMPILED_H_
#define PICOHLO_TOOLS_TESTING_COMPILED_H_

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "picohlo.hpp"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {

class Compiled {
 public:
  // Small arrays are left to the kernels of large ones, unless the last argument says otherwise.
  explicit Compiled(std::string_view hlo, CompileOptions options = {},
                    bool unroll_small_arrays = false) {
    options.lower.unroll_small_arrays = unroll_small_arrays;
    options.lower.describe_steps = true;
    HeapArena scratch;
    const StatusOr<const Program*> program = Compile(hlo, options, scratch, persistent_);
    if (!program.ok()) throw std::runtime_error(program.status().message());
    program_ = *program;
  }

  const Program* operator->() const { return program_; }
  size_t program_bytes() const { return persistent_.used_bytes(); }
  int CountSteps(std::string_view kernel) const {
    const List<StepInfo> steps = program_->step_infos();
    return static_cast<int>(std::count_if(steps.begin(), steps.end(),
                                          [&](const StepInfo& s) { return s.kernel == kernel; }));
  }

  // Runs a program whose one result is of f32.
  std::vector<float> RunToFloats(List<InputArray> inputs) const {
    std::vector<float> result(program_->outputs()[0].shape.element_count());
    std::vector<std::byte> workspace(program_->workspace_bytes());
    const Status status =
        program_->Run(inputs, {{result.data(), result.size() * sizeof(float)}}, workspace);
    if (!status.ok()) throw std::runtime_error(status.message());
    return result;
  }

 private:
  HeapArena persistent_;
  const Program* program_;
};

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_COMPILED_H_
