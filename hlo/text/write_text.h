#ifndef PICOHLO_HLO_TEXT_WRITE_TEXT_H_
#define PICOHLO_HLO_TEXT_WRITE_TEXT_H_

#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/function_ref.h"
#include "hlo/base/text_writer.h"

namespace picohlo {

// What `write` writes, in the arena; empty if there is no room. It is called twice.
inline std::string_view WriteText(Arena& arena, FunctionRef<void(TextWriter&)> write) {
  TextWriter measure;
  write(measure);
  auto* text = static_cast<char*>(arena.Allocate(measure.needed_bytes(), 1));
  TextWriter out(text, text != nullptr ? measure.needed_bytes() : 0);
  write(out);
  return out.text();
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_WRITE_TEXT_H_
