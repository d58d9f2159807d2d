// The safetensors format: the length of a header, the header in JSON, and the arrays' bytes.
#ifndef PICOHLO_HLO_FORMATS_SAFETENSORS_H_
#define PICOHLO_HLO_FORMATS_SAFETENSORS_H_

#include <cstddef>
#include <span>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"
#include "hlo/formats/named_array.h"

namespace picohlo {

// This is the format's own limit.
inline constexpr size_t kMaxSafetensorsHeaderBytes = 100'000'000;

// Checks an untrusted file, and lists its arrays in the order in which they lie. It reads only the
// header. The arrays and their names are views of the file; the list is in the arena.
StatusOr<List<NamedArray>> ReadSafetensors(std::span<const std::byte> file, Arena& arena);

// Such as "BF16". It is empty for a type that the format lacks.
std::string_view SafetensorsName(ElementType type);

}  // namespace picohlo

#endif  // PICOHLO_HLO_FORMATS_SAFETENSORS_H_
