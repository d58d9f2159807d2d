#ifndef PICOHLO_HLO_TEXT_PARSE_ELEMENT_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSE_ELEMENT_PARSER_H_

#include "hlo/text/parse/scanner.h"
#include "hlo/types/element_type.h"

namespace picohlo {

// Reads one number, pred or complex pair. A float is rounded to the nearest, in the thread's
// default float environment; a value beyond the type's range is an error.
void ParseElement(Scanner& in, ElementType type, void* element);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_ELEMENT_PARSER_H_
