#ifndef PICOHLO_HLO_FORMATS_NAMED_ARRAY_H_
#define PICOHLO_HLO_FORMATS_NAMED_ARRAY_H_

#include <cstddef>
#include <string_view>

#include "hlo/base/list.h"
#include "hlo/types/element_type.h"

namespace picohlo {

// A view of a dense row-major array, and the name of the parameter that it is for. The data need
// not be aligned.
struct NamedArray {
  std::string_view name;
  const void* data = nullptr;
  size_t bytes = 0;
  // With kInvalid the parameter's type is assumed, and then its dimensions too if there are none.
  ElementType type = ElementType::kInvalid;
  Dims dims = {};
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_FORMATS_NAMED_ARRAY_H_
