#ifndef PICOHLO_HLO_BASE_NUMBERED_TEXT_H_
#define PICOHLO_HLO_BASE_NUMBERED_TEXT_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/function_ref.h"
#include "hlo/base/text_writer.h"

namespace picohlo {

// The message of an assertion, in which "{0}" stands for the first of `count` numbers.
struct NumberedText {
  std::string_view text;
  int count = 0;
  FunctionRef<int64_t(int)> number;
};

inline void AppendTo(TextWriter& out, const NumberedText& message) {
  const std::string_view text = message.text;
  for (size_t i = 0; i < text.size(); ++i) {
    size_t end = i + 1;
    int64_t index = 0;
    for (; text[i] == '{' && end < text.size() && index < message.count; ++end) {
      if (text[end] < '0' || text[end] > '9') break;
      index = index * 10 + (text[end] - '0');
    }
    if (end > i + 1 && end < text.size() && text[end] == '}' && index < message.count) {
      out << message.number(static_cast<int>(index));
      i = end;
    } else {
      out << text[i];
    }
  }
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_NUMBERED_TEXT_H_
