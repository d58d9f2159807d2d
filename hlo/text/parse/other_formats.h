#ifndef PICOHLO_HLO_TEXT_PARSE_OTHER_FORMATS_H_
#define PICOHLO_HLO_TEXT_PARSE_OTHER_FORMATS_H_

#include <string_view>

namespace picohlo {

// For bytes that did not parse: what they are instead and what to do about it, or null if they
// look like HLO text.
const char* DescribeOtherFormat(std::string_view bytes);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_OTHER_FORMATS_H_
