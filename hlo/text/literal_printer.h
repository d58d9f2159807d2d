// Values as HLO text spells them. Floats parse back to the same bits, NaN payloads included.
#ifndef PICOHLO_HLO_TEXT_LITERAL_PRINTER_H_
#define PICOHLO_HLO_TEXT_LITERAL_PRINTER_H_

#include <cstdint>

#include "hlo/base/text_writer.h"
#include "hlo/types/literal.h"

namespace picohlo {

// Such as "true", "-3", "0.1", "-inf", "nan(0x1)" or "(1, 2)".
void PrintElement(ElementType type, const void* element, TextWriter& out);

// Such as "{{1, 2}, {3, 4}}", with no shape. An array of more than `max_elements` is "{...}".
void PrintLiteral(const Literal& literal, TextWriter& out, int64_t max_elements = INT64_MAX);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_LITERAL_PRINTER_H_
