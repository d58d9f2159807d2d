#include "interp/kernels/loop/movement.h"

#include <algorithm>
#include <cstring>

#include "hlo/types/element.h"

namespace picohlo {
namespace {

void CopyDims(TileFunction function, const TileOp& copy, List<CopyBlock::Dim> dims, std::byte* from,
              std::byte* to) {
  if (dims.size() == 2) {
    const TileSlot slots[] = {{to, dims[0].to_stride, dims[1].to_stride},
                              {from, dims[0].from_stride, dims[1].from_stride}};
    return function(copy, slots, dims[0].extent, dims[1].extent);
  }
  for (ptrdiff_t i = 0; i < dims[0].extent; ++i) {
    CopyDims(function, copy, dims.from(1), from + i * dims[0].from_stride,
             to + i * dims[0].to_stride);
  }
}

void RunCopyBytes(const CopyBytes& copy, Frame& frame) {
  std::memcpy(frame.At(copy.to), frame.At(copy.from), copy.bytes);
}

void RunCopyBlock(const CopyBlock& block, Frame& frame) {
  std::byte* from = frame.At(block.from);
  std::byte* to = frame.At(block.to);
  for (const CopyBlock::Start& start : frame.Get(block.starts)) {
    const int64_t index =
        std::clamp<int64_t>(LoadIndex(start.type, frame.At(start.index)), 0, start.limit);
    from += index * start.from_stride;
    to += index * start.to_stride;
  }
  const TileFunction function = frame.Get(block.copy.function);
  if (block.needed.extent == 0)
    return CopyDims(function, block.copy, frame.Get(block.dims), from, to);
  InlineVector<CopyBlock::Dim, kMaxRank + 2> dims = frame.Get(block.dims);
  Word& extent = dims[dims[0].extent > 1 ? 0 : 1].extent;
  extent = block.needed.Of(extent, frame);
  if (extent > 0) CopyDims(function, block.copy, dims, from, to);
}

// Packed weights that are used in place pass through here on every run. It takes whole blocks, a
// size that compilers vectorise, and gives how many bytes those were.
ptrdiff_t SplitNibbles(const uint8_t* __restrict from, ptrdiff_t bytes, uint8_t* __restrict to) {
  constexpr int kBlock = 16;
  const ptrdiff_t whole = bytes - bytes % kBlock;
  for (ptrdiff_t start = 0; start < whole; start += kBlock) {
    for (int i = 0; i < kBlock; ++i) {
      to[2 * (start + i)] = from[start + i] & 15;
      to[2 * (start + i) + 1] = from[start + i] >> 4;
    }
  }
  return whole;
}

void RunRepackBits(const RepackBits& repack, Frame& frame) {
  const bool splits = BitWidth(repack.from_type) > BitWidth(repack.to_type);
  const ElementType wide = splits ? repack.from_type : repack.to_type;
  const int part_bits = BitWidth(splits ? repack.to_type : repack.from_type);
  const unsigned part_mask = (1U << part_bits) - 1;
  const int parts_per_byte = std::min(BitWidth(wide), 8) / part_bits;
  const auto* from = frame.At<uint8_t>(repack.from);
  auto* to = frame.At<uint8_t>(repack.to);
  const auto bytes = static_cast<ptrdiff_t>(repack.count * ByteWidth(wide));
  const ptrdiff_t done = splits && part_bits == 4 ? SplitNibbles(from, bytes, to) : 0;
  to += 2 * done;
  for (ptrdiff_t byte = done; byte < bytes; ++byte) {
    unsigned joined = 0;
    for (int part = 0; part < parts_per_byte; ++part) {
      if (splits) {
        *to++ = from[byte] >> (part * part_bits) & part_mask;
      } else {
        joined |= (*from++ & part_mask) << (part * part_bits);
      }
    }
    if (!splits) to[byte] = static_cast<uint8_t>(joined);
  }
}

}  // namespace

PICOHLO_DEFINE_STEP(kCopyBytesKernel, RunCopyBytes);
PICOHLO_DEFINE_STEP(kCopyBlockKernel, RunCopyBlock);
PICOHLO_DEFINE_STEP(kRepackBitsKernel, RunRepackBits);

}  // namespace picohlo
