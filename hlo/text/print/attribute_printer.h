#ifndef PICOHLO_HLO_TEXT_PRINT_ATTRIBUTE_PRINTER_H_
#define PICOHLO_HLO_TEXT_PRINT_ATTRIBUTE_PRINTER_H_

#include <string_view>

#include "hlo/base/text_writer.h"
#include "hlo/ir/attribute.h"

namespace picohlo {

// What follows the attribute's '='.
void PrintAttributeValue(const Attribute& attribute, TextWriter& out);

// In double quotes, with C's escapes.
void PrintQuoted(std::string_view text, TextWriter& out);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PRINT_ATTRIBUTE_PRINTER_H_
