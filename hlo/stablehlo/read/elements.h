// Attributes that hold an array: `dense<...> : type` and `dense_resource<name> : type`.
#ifndef PICOHLO_HLO_STABLEHLO_READ_ELEMENTS_H_
#define PICOHLO_HLO_STABLEHLO_READ_ELEMENTS_H_

#include <string_view>

#include "hlo/stablehlo/read/lexer.h"
#include "hlo/types/literal.h"

namespace picohlo::stablehlo {

struct Elements {
  Shape shape;
  // All the elements, or one for a splat. Null for a resource, and after an error.
  const std::byte* data = nullptr;
  bool is_splat = false;
  std::string_view resource;
};

// The data goes in `arena`.
Elements ReadElements(Lexer& in, Arena& arena);

// One element, which for a float may be its bits in hexadecimal.
void ReadElement(Lexer& in, ElementType type, std::byte* element);

// The elements of a resource, from the quoted blob that comes next. Null after an error.
const std::byte* ReadBlob(Lexer& in, Shape shape);

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_READ_ELEMENTS_H_
