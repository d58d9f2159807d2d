#ifndef PICOHLO_HLO_STABLEHLO_IMPORTER_H_
#define PICOHLO_HLO_STABLEHLO_IMPORTER_H_

#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"
#include "hlo/ir/module.h"

namespace picohlo {

// Whether the text begins as MLIR does, and HLO text cannot.
bool IsStableHlo(std::string_view text);

// Reads StableHLO text (docs/stablehlo.md) into a verified module. Names are views of `text`, which
// must outlive the module. An error starts with its line and column, as in "14:9: ".
//
// If the text has `?` dimensions or dynamic ops, the module may need RefineShapes() before it can
// be compiled or evaluated: see passes/refinement/refinement.h.
StatusOr<Module*> ImportStableHlo(std::string_view text, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_HLO_STABLEHLO_IMPORTER_H_
