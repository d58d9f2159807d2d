// Makes a Program of an image, by finding the functions that it imports.
#ifndef PICOHLO_INTERP_RUNTIME_LINK_H_
#define PICOHLO_INTERP_RUNTIME_LINK_H_

#include <cstddef>

#include "hlo/base/arena.h"
#include "interp/runtime/frame.h"
#include "interp/runtime/image.h"
#include "interp/runtime/kernel.h"
#include "interp/runtime/program.h"

namespace picohlo {

// What an image refers to outside itself. All but the list of kernels outlives the program.
struct Links {
  // Where the space of constants starts.
  const std::byte* constants = nullptr;
  List<const Kernel*> kernels;
  // There is one for each of the image's calls.
  const BoundCall* calls = nullptr;
};

// The image is valid. The program describes it, whatever its target, but cannot run until Link().
StatusOr<Program*> NewProgram(const Image& image, Arena& arena);

// The image's target runs here. Neither the image nor a constant is copied or changed.
Status Link(Program& program, const Links& links, Arena& arena);

// Finds and prepares the function of each of the image's calls.
StatusOr<const BoundCall*> BindCalls(const Image& image, List<CustomCall> registry, Arena& arena);

// The arena, at any alignment, that BindCalls(), NewProgram() and Link() need on the image's
// target.
int64_t ProgramBytes(const Image& image);

// Gives the program its step_infos(), which take memory for each step.
Status DescribeSteps(Program& program, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_LINK_H_
