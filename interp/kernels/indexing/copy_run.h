// Moving elements by their width alone.
#ifndef PICOHLO_INTERP_KERNELS_INDEXING_COPY_RUN_H_
#define PICOHLO_INTERP_KERNELS_INDEXING_COPY_RUN_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace picohlo {

// Calls `visit` with an element's width in bytes as a std::integral_constant.
template <typename Visit>
void WithWidth(int width, Visit visit) {
  switch (width) {
    case 1:
      return visit(std::integral_constant<int, 1>());
    case 2:
      return visit(std::integral_constant<int, 2>());
    case 4:
      return visit(std::integral_constant<int, 4>());
    case 8:
      return visit(std::integral_constant<int, 8>());
    default:
      return visit(std::integral_constant<int, 16>());
  }
}

// Copies `count` elements, at least one. Strides are in elements.
template <int kWidth>
void CopyRun(const std::byte* from, int64_t from_stride, int64_t count, std::byte* to,
             int64_t to_stride) {
  if (count >= 8 && from_stride == 1 && to_stride == 1) {
    std::memcpy(to, from, count * kWidth);
    return;
  }
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(to + i * to_stride * kWidth, from + i * from_stride * kWidth, kWidth);
  }
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_INDEXING_COPY_RUN_H_
