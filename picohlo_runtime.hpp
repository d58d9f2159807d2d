// Runs programs that were compiled earlier, with no compiler linked.
//
//   PICOHLO_ASSIGN_OR_RETURN(const Program* program, LoadImage(file, AllKernels(), {}, arena));
//   PICOHLO_RETURN_IF_ERROR(program->Run(inputs, outputs, workspace));
//
// The Bazel macro picohlo_program() writes that call with only the kernels that a model needs. See
// docs/stored_programs.md.
#ifndef PICOHLO_PICOHLO_RUNTIME_HPP_
#define PICOHLO_PICOHLO_RUNTIME_HPP_

#include <cstddef>
#include <span>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"
#include "hlo/formats/safetensors.h"
#include "interp/api/custom_call.h"
#include "interp/runtime/program.h"
#include "picohlo_version.h"  // PICOHLO_VERSION

namespace picohlo {

struct LoadOptions {
  // The name of the entry point. It may be left out if the file has only one.
  std::string_view entry;
  List<CustomCall> custom_calls;
  // Also checks the checksum of the weights, which reads them all.
  bool verify_weights = false;
  // Keeps Program::step_infos(), if the file has them.
  bool describe_steps = false;
};

// Loads an entry of a stored file, which is aligned to 64 bytes and outlives the program. The file
// is only read, so it may be mapped or in flash, and none of it is copied. The program takes a few
// hundred bytes of `arena`. `kernels` are those that the image names, or more.
//
// A file that is cut, damaged or foreign is INVALID_ARGUMENT. An image that another build of
// picohlo made, or that is for another CPU, is FAILED_PRECONDITION. The checks find accidents, not
// attacks: trust an image as you would an object file.
StatusOr<const Program*> LoadImage(std::span<const std::byte> file, List<const Kernel*> kernels,
                                   const LoadOptions& options, Arena& arena);

// Puts named arrays, such as those of ReadSafetensors(), in the order that Run() takes them. The
// result views their data, or copies in the arena of any that is not aligned.
StatusOr<List<InputArray>> MatchInputs(const Program& program, List<NamedArray> arrays,
                                       Arena& arena);

// Every kernel, for a runtime that takes any image. It is in the target //:all_kernels.
List<const Kernel*> AllKernels();

}  // namespace picohlo

#endif  // PICOHLO_PICOHLO_RUNTIME_HPP_
