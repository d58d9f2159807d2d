#ifndef PICOHLO_HLO_TEXT_PARSE_LITERAL_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSE_LITERAL_PARSER_H_

#include "hlo/text/parse/scanner.h"
#include "hlo/text/parse/shape_parser.h"
#include "hlo/types/literal.h"

namespace picohlo {

// Reads a value of `shape` into the scanner's arena. Each array may have its shape in front, and
// must if `shape` is not valid(). After an error the literal's shape is not valid().
Literal ParseLiteral(Scanner& in, ShapeParser& shapes, Shape shape);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_LITERAL_PARSER_H_
