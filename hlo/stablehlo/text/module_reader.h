#ifndef PICOHLO_HLO_STABLEHLO_TEXT_MODULE_READER_H_
#define PICOHLO_HLO_STABLEHLO_TEXT_MODULE_READER_H_

#include <string_view>

#include "hlo/ir/module.h"

namespace picohlo::stablehlo {

// Whether the text begins as MLIR does, and HLO text cannot.
bool IsMlirText(std::string_view text);

// Fills an empty module, which is then still to be verified.
Status ReadText(std::string_view text, Module& module);

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_TEXT_MODULE_READER_H_
