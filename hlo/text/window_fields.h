// The fields of `window={...}`, for the parser and the printer, which see a WindowDim as numbers.
#ifndef PICOHLO_HLO_TEXT_WINDOW_FIELDS_H_
#define PICOHLO_HLO_TEXT_WINDOW_FIELDS_H_

#include <cstddef>
#include <cstdint>

#include "hlo/ir/attribute.h"

namespace picohlo {

inline constexpr int kWindowNumbers = sizeof(WindowDim) / sizeof(int64_t);
inline constexpr int64_t kDefaultWindowNumbers[kWindowNumbers] = {1, 1, 0, 0, 1, 1, 0};

struct WindowField {
  const char* name;
  // Which of a dimension's numbers it gives.
  uint8_t first;
  uint8_t count;
};

inline constexpr int kWindowFieldCount = 6;
inline constexpr WindowField kWindowFields[kWindowFieldCount] = {
    {"size", offsetof(WindowDim, size) / sizeof(int64_t), 1},
    {"stride", offsetof(WindowDim, stride) / sizeof(int64_t), 1},
    {"pad", offsetof(WindowDim, pad_low) / sizeof(int64_t), 2},
    {"lhs_dilate", offsetof(WindowDim, base_dilation) / sizeof(int64_t), 1},
    {"rhs_dilate", offsetof(WindowDim, window_dilation) / sizeof(int64_t), 1},
    {"rhs_reversal", offsetof(WindowDim, reversed) / sizeof(int64_t), 1},
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_WINDOW_FIELDS_H_
