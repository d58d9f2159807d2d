#ifndef PICOHLO_HLO_TEXT_PARSE_HEADER_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSE_HEADER_PARSER_H_

#include "hlo/ir/module.h"
#include "hlo/text/parse/scanner.h"

namespace picohlo {

// The values in the header that can be understood only once the entry computation is known.
struct DeferredHeader {
  Scanner::Mark aliases;
  Scanner::Mark donors;
};

// Reads `HloModule name, attributes`, if it is there.
DeferredHeader ParseHeader(Scanner& in, Module& module);

// Skips FileNames, FunctionNames, FileLocations and StackFrames, if they come next.
void SkipDebugTables(Scanner& in);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_HEADER_PARSER_H_
