// A pred, or an element narrower than a byte, takes a whole byte. Kernels rely on its other bits
// being clear, so arrays from the caller are checked.
#ifndef PICOHLO_HLO_TYPES_STRAY_BITS_H_
#define PICOHLO_HLO_TYPES_STRAY_BITS_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hlo/types/element_type.h"

namespace picohlo {

inline constexpr char kStrayBitsError[] =
    " has stray bits: a pred must be 0 or 1, and the unused high bits of an element's byte 0";

inline bool HasStrayBits(ElementType type, const void* data, size_t bytes) {
  const int bits = type == ElementType::kPred ? 1 : BitWidth(type);
  if (bits >= 8) return false;
  const auto* at = static_cast<const unsigned char*>(data);
  size_t seen = 0;
  for (size_t words[4]; bytes >= sizeof(words); bytes -= sizeof(words), at += sizeof(words)) {
    std::memcpy(words, at, sizeof(words));
    seen |= words[0] | words[1] | words[2] | words[3];
  }
  while (bytes > 0) seen |= at[--bytes];
  constexpr size_t kEachByte = SIZE_MAX / 0xff;
  return (seen & kEachByte * (0xffU << bits & 0xffU)) != 0;
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_TYPES_STRAY_BITS_H_
