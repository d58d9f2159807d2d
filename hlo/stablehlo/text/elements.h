// Attributes that hold an array: `dense<...> : type` and `dense_resource<name> : type`.
#ifndef PICOHLO_HLO_STABLEHLO_TEXT_ELEMENTS_H_
#define PICOHLO_HLO_STABLEHLO_TEXT_ELEMENTS_H_

#include <string_view>

#include "hlo/stablehlo/text/lexer.h"
#include "hlo/types/literal.h"

namespace picohlo::stablehlo {

// Fills `result` from what comes next. The data goes in `arena`.
void ReadElements(Lexer& in, Source& source, Node& result, Arena& arena);

// One element, which for a float may be its bits in hexadecimal.
void ReadElement(Lexer& in, ElementType type, std::byte* element);

// The elements of a resource, from the quoted blob that comes next. Null after an error.
const std::byte* ReadBlob(Lexer& in, Source& source, Shape shape);

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_TEXT_ELEMENTS_H_
