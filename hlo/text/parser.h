#ifndef PICOHLO_HLO_TEXT_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSER_H_

#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"
#include "hlo/ir/module.h"

namespace picohlo {

// Reads HLO text (docs/hlo_text.md) into a verified module. Names are views of `text`, which must
// outlive the module. A syntax error starts with its line and column, as in "14:9: ".
StatusOr<Module*> ParseHlo(std::string_view text, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSER_H_
