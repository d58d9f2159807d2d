// Copies with any strides, and iota.
#include <cstddef>
#include <cstdint>

#include "interp/kernels/tile/vector/ports.h"
#include "interp/kernels/tile/vector/vector_ops.h"
#include "interp/simd/vec.h"

namespace picohlo::PICOHLO_ISA {
namespace {

// From here on the C library's memcpy is worth its call.
constexpr ptrdiff_t kLongRowBytes = VecU32::kLanes == 1 ? 32 : 2048;
constexpr ptrdiff_t kChunkBytes = sizeof(VecU32);

struct Bytes16 {
  uint64_t halves[2];
};

PICOHLO_INLINE TileSlot Transposed(TileSlot slot) {
  return {slot.data, slot.col_stride, slot.row_stride};
}

PICOHLO_INLINE std::byte* At(TileSlot slot, ptrdiff_t row, ptrdiff_t col) {
  return slot.data + row * slot.row_stride + col * slot.col_stride;
}

// Covers a row of at least one T with moves of T, the last of which may overlap the one before.
template <typename T>
PICOHLO_INLINE void CopyRowsBy(TileSlot out, TileSlot in, ptrdiff_t rows, ptrdiff_t bytes) {
  constexpr ptrdiff_t kSize = sizeof(T);
  const ptrdiff_t last = bytes - kSize;
  for (ptrdiff_t row = 0; row < rows; ++row) {
    std::byte* to = At(out, row, 0);
    const std::byte* from = At(in, row, 0);
    if constexpr (kSize == kChunkBytes) {
#pragma GCC unroll 2
      for (ptrdiff_t at = 0; at < last; at += kSize) Write(to + at, Read<T>(from + at));
    } else {
      Write(to, Read<T>(from));
    }
    Write(to + last, Read<T>(from + last));
  }
}

[[gnu::noinline]] void CopyRows(const TileSlot& out, const TileSlot& in, ptrdiff_t rows,
                                ptrdiff_t bytes) {
  if (out.row_stride == bytes && in.row_stride == bytes) {
    bytes *= rows;
    rows = 1;
  }
  if (bytes >= kLongRowBytes) {
    for (ptrdiff_t row = 0; row < rows; ++row) {
      __builtin_memcpy(At(out, row, 0), At(in, row, 0), bytes);
    }
  } else if (bytes >= kChunkBytes) {
    CopyRowsBy<VecU32::Raw>(out, in, rows, bytes);
  } else if (bytes >= 16) {
    CopyRowsBy<Bytes16>(out, in, rows, bytes);
  } else if (bytes >= 8) {
    CopyRowsBy<uint64_t>(out, in, rows, bytes);
  } else if (bytes >= 4) {
    CopyRowsBy<uint32_t>(out, in, rows, bytes);
  } else if (bytes >= 2) {
    CopyRowsBy<uint16_t>(out, in, rows, bytes);
  } else {
    CopyRowsBy<uint8_t>(out, in, rows, bytes);
  }
}

template <typename T>
PICOHLO_INLINE auto Pattern(T element) {
  if constexpr (sizeof(T) == 8) {
    return Vec<uint64_t>::Splat(element).raw;
  } else {
    constexpr uint32_t kOneInEachElement = UINT32_MAX / static_cast<T>(~T{0});
    return VecU32::Splat(element * kOneInEachElement).raw;
  }
}

// The rows are at least a vector long.
template <typename T>
void FillRows(TileSlot out, TileSlot in, ptrdiff_t rows, ptrdiff_t bytes) {
  for (ptrdiff_t row = 0; row < rows; ++row) {
    const auto pattern = Pattern(Read<T>(At(in, row, 0)));
    constexpr ptrdiff_t kSize = sizeof(pattern);
    std::byte* to = At(out, row, 0);
#pragma GCC unroll 2
    for (ptrdiff_t at = 0; at < bytes - kSize; at += kSize) Write(to + at, pattern);
    Write(to + bytes - kSize, pattern);
  }
}

// The input's columns and the output's rows are contiguous, and at least a vector long. The last
// blocks overlap those before them.
template <typename T>
[[gnu::noinline]] void TransposeBlocks(TileSlot out, TileSlot in, ptrdiff_t rows, ptrdiff_t cols) {
  constexpr int kSide = Vec<T>::kLanes;
  for (ptrdiff_t row = 0; row < rows; row += kSide) {
    if (row > rows - kSide) row = rows - kSide;
    for (ptrdiff_t col = 0; col < cols; col += kSide) {
      if (col > cols - kSide) col = cols - kSide;
      const std::byte* from = in.data + row * ptrdiff_t{sizeof(T)} + col * in.col_stride;
      std::byte* to = out.data + col * ptrdiff_t{sizeof(T)} + row * out.row_stride;
      Vec<T> block[kSide];
#pragma GCC unroll 8
      for (int i = 0; i < kSide; ++i) block[i] = Port<T>::Load(from + i * in.col_stride);
      Transpose(block);
#pragma GCC unroll 8
      for (int i = 0; i < kSide; ++i) Port<T>::Store(to + i * out.row_stride, block[i]);
    }
  }
}

template <typename T>
void CopyElements(TileSlot out, TileSlot in, ptrdiff_t rows, ptrdiff_t cols) {
  for (ptrdiff_t row = 0; row < rows; ++row) {
#pragma GCC unroll 2
    for (ptrdiff_t col = 0; col < cols; ++col) Write(At(out, row, col), Read<T>(At(in, row, col)));
  }
}

// The output's rows are contiguous, and the input's are not.
template <typename T>
PICOHLO_INLINE void GatherRows(TileSlot out, TileSlot in, ptrdiff_t rows, ptrdiff_t cols) {
  constexpr ptrdiff_t kWidth = sizeof(T);
  if constexpr (kWidth <= 8) {
    if (in.col_stride == 0 && cols * kWidth >= kChunkBytes) {
      return FillRows<T>(out, in, rows, cols * kWidth);
    }
  }
  if constexpr (kVectorBytes > 0 && (kWidth == 4 || kWidth == 8)) {
    if (in.row_stride == kWidth && rows >= Vec<T>::kLanes && cols >= Vec<T>::kLanes) {
      return TransposeBlocks<T>(out, in, rows, cols);
    }
  }
  CopyElements<T>(out, in, rows, cols);
}

template <typename T>
[[gnu::noinline]] void CopyTile(const TileSlot& out_slot, const TileSlot& in_slot, ptrdiff_t rows,
                                ptrdiff_t cols) {
  constexpr ptrdiff_t kWidth = sizeof(T);
  TileSlot out = out_slot;
  TileSlot in = in_slot;
  if (cols == 1 || (out.col_stride != kWidth && out.row_stride == kWidth && rows > 1)) {
    out = Transposed(out);
    in = Transposed(in);
    const ptrdiff_t old_rows = rows;
    rows = cols;
    cols = old_rows;
  }
  if (out.col_stride != kWidth) return CopyElements<T>(out, in, rows, cols);
  if (in.col_stride == kWidth) return CopyRows(out, in, rows, cols * kWidth);
  if (in.row_stride == cols * in.col_stride && out.row_stride == cols * kWidth) {
    cols *= rows;
    rows = 1;
  }
  GatherRows<T>(out, in, rows, cols);
}

template <typename T>
void Copy(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols) {
  constexpr ptrdiff_t kWidth = sizeof(T);
  const TileSlot& out = slots[op.out];
  const TileSlot& in = slots[op.in[0]];
  if ((rows | cols) == 1) {
    Write(out.data, Read<T>(in.data));
  } else if (cols > 1 && out.col_stride == kWidth && in.col_stride == kWidth) {
    CopyRows(out, in, rows, cols * kWidth);
  } else {
    CopyTile<T>(out, in, rows, cols);
  }
}

template <typename T>
void Iota(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols) {
  using V = Vec<T>;
  const TileSlot out = slots[op.out];
  const TileSlot in = slots[op.in[0]];
  const auto step = static_cast<T>(in.col_stride);
  const V ramp = V::LaneIndices() * step;
  auto first = static_cast<T>(reinterpret_cast<intptr_t>(in.data));
  for (ptrdiff_t row = 0; row < rows; ++row, first += static_cast<T>(in.row_stride)) {
    auto* to = reinterpret_cast<T*>(At(out, row, 0));
    V values = ramp + first;
    ptrdiff_t col = 0;
    for (; col + V::kLanes <= cols; col += V::kLanes, values = values + step * V::kLanes) {
      values.Store(to + col);
    }
    if (col < cols) values.StorePartial(to + col, cols - col);
  }
}

}  // namespace

TileFunction VectorCopy32(uint32_t width) { return width == 4 ? Copy<uint32_t> : nullptr; }

TileFunction VectorCopy(uint32_t width) {
  if (width == 1) return Copy<uint8_t>;
  if (width == 2) return Copy<uint16_t>;
  if (width == 8) return Copy<uint64_t>;
  return width == 16 ? Copy<Bytes16> : nullptr;
}

TileFunction VectorIota(uint32_t width) {
  if (width == 4) return Iota<uint32_t>;
  return width == 8 ? Iota<uint64_t> : nullptr;
}

}  // namespace picohlo::PICOHLO_ISA
