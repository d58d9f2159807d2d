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

// The image is valid, and its target runs here. Neither it nor a constant is copied or changed.
StatusOr<Program*> Link(const Image& image, const Links& links, Arena& arena);

// Gives the program its step_infos(), which take memory for each step.
Status DescribeSteps(Program& program, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_LINK_H_
