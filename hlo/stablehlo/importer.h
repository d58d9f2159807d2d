#ifndef PICOHLO_HLO_STABLEHLO_IMPORTER_H_
#define PICOHLO_HLO_STABLEHLO_IMPORTER_H_

#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"
#include "hlo/ir/module.h"

namespace picohlo {

// Whether the bytes begin as MLIR's bytecode or text does, and HLO text cannot.
bool IsStableHlo(std::string_view bytes);

// Reads a StableHLO portable artifact or text (docs/stablehlo.md) into a verified module. Names,
// and an artifact's constants, are views of `bytes`, which must outlive the module. An error starts
// with its place, as in "byte 96: " or, for a line and a column, "14:9: ".
//
// If the input has `?` dimensions or dynamic ops, the module may need RefineShapes() before it can
// be compiled or evaluated: see passes/refinement/refinement.h.
StatusOr<Module*> ImportStableHlo(std::string_view bytes, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_HLO_STABLEHLO_IMPORTER_H_
