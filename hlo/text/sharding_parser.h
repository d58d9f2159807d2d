#ifndef PICOHLO_HLO_TEXT_SHARDING_PARSER_H_
#define PICOHLO_HLO_TEXT_SHARDING_PARSER_H_

#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"
#include "hlo/sharding/sharding.h"

namespace picohlo {

class Scanner;

// Reads a sharding as HLO text and `mhlo.sharding` spell it, such as "{devices=[2,1]<=[2]}". Its
// metadata refers to `text`. An error begins with the line and column. `unreduced` is read as
// `replicated`: the devices hold the finished sum rather than its terms.
StatusOr<const Sharding*> ParseSharding(std::string_view text, Arena& arena);

// The same within a larger text. It is never null.
const Sharding* ParseSharding(Scanner& in);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_SHARDING_PARSER_H_
