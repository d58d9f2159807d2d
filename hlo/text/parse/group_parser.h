#ifndef PICOHLO_HLO_TEXT_PARSE_GROUP_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSE_GROUP_PARSER_H_

#include <cstdint>

#include "hlo/base/vector.h"
#include "hlo/text/parse/scanner.h"

namespace picohlo {

// Reads groups of devices, and appends each with a kGroupEnd after it. These three are the same:
//
//   {{0,2},{1,3}}
//   [2,2]<=[2,2]T(1,0)         The rows of a transposed iota.
//   mesh['x'=2,'y'=2] {'x'}    The devices that differ only along some axes of a mesh.
void ParseGroups(Scanner& in, Vector<int64_t>& groups);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_GROUP_PARSER_H_
