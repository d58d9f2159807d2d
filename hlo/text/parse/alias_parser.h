#ifndef PICOHLO_HLO_TEXT_PARSE_ALIAS_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSE_ALIAS_PARSER_H_

#include "hlo/ir/module.h"
#include "hlo/text/parse/scanner.h"

namespace picohlo {

// Fills `module.aliases` from the values of `input_output_alias` and `buffer_donor`, which lie at
// these marks unless their position is null. The entry computation is complete. A donor goes to
// the first free result of its shape, if there is one.
void ParseAliases(Scanner& in, Scanner::Mark aliases, Scanner::Mark donors, Module& module);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_ALIAS_PARSER_H_
