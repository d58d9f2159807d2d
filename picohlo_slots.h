// The arrays that a module or a program takes, with the names that files know them by.
#ifndef PICOHLO_PICOHLO_SLOTS_H_
#define PICOHLO_PICOHLO_SLOTS_H_

#include <string_view>

#include "hlo/formats/matching.h"
#include "interp/api/run_options.h"
#include "interp/runtime/image.h"

namespace picohlo {

// An image has this as the `source` of an input that no result depends on.
inline constexpr std::string_view kUnusedInput = "(unused)";

StatusOr<List<Slot>> SlotsOf(const Image& image, Arena& arena);

// A view of the array as one of `shape`. If its data is not aligned, it is copied to the arena.
InputArray Aligned(const NamedArray& array, Shape shape, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_PICOHLO_SLOTS_H_
