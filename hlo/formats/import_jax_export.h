// From a serialized jax.export artifact to a module that is called as the JAX function was.
#ifndef PICOHLO_HLO_FORMATS_IMPORT_JAX_EXPORT_H_
#define PICOHLO_HLO_FORMATS_IMPORT_JAX_EXPORT_H_

#include <string_view>

#include "hlo/ir/module.h"

namespace picohlo {

// The entry takes every leaf of the function's arguments in JAX's order, after any tokens. That
// includes those that the export dropped, and no platform index: the CPU's is filled in. The
// source() of a parameter is JAX's name for it, as in `params['dense']['w']`, and its name() the
// same by position, as in `args[0]['dense']['w']`. The bytes must outlive the module.
StatusOr<Module*> ImportJaxExport(std::string_view bytes, Arena& arena);

// The key paths of the results, as in `result['logits']`, if the module came from an artifact.
// Otherwise, or if the arena is full, there are none.
List<std::string_view> ResultNames(const Module& module, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_HLO_FORMATS_IMPORT_JAX_EXPORT_H_
