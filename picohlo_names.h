// From the options that go by name to those that go by position.
#ifndef PICOHLO_PICOHLO_NAMES_H_
#define PICOHLO_PICOHLO_NAMES_H_

#include <string_view>

#include "picohlo.hpp"
#include "picohlo_slots.h"

namespace picohlo {

// Tuples are flattened depth first, and tokens left out.
StatusOr<List<Slot>> SlotsOf(const Module& module, Arena& arena);

// Gives the same options with no `named_weights`, `example_inputs` or `size_bounds`. The module was
// read from `text`, if that is not empty. New lists go in `arena`, and copies of weights that are
// not aligned in `copies`.
StatusOr<CompileOptions> ResolveNames(const Module& module, std::string_view text,
                                      const CompileOptions& options, Arena& arena, Arena& copies);

// Gives each parameter the name that Program::inputs() is to have. Its source becomes the other
// one.
void NameInputs(Module& module);

}  // namespace picohlo

#endif  // PICOHLO_PICOHLO_NAMES_H_
