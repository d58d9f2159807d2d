// The instructions of the fused loop's bytecode. Each is one SIMD loop over a small 2-D tile.
//
// Values in registers have their ComputeType(), and are always exact values of their own type: a
// bf16 is a rounded f32, an s4 a sign-extended s32, a pred a u32 0 or 1.
#ifndef PICOHLO_INTERP_KERNELS_TILE_TILE_OP_H_
#define PICOHLO_INTERP_KERNELS_TILE_TILE_OP_H_

#include <cstddef>
#include <cstdint>

#include "interp/runtime/image_parts.h"

namespace picohlo {

// Where a tile lies: in a register, or in an array that is read or written where it is. Strides are
// in bytes. Only the tile's own elements may be touched, and they are aligned only as their type
// is.
struct TileSlot {
  std::byte* data;
  ptrdiff_t row_stride;
  ptrdiff_t col_stride;
};

struct TileOp;

// rows >= 1 and cols >= 1. Rows are done in order. `out` may be the very same tile as an input of
// the same width, even with a row_stride of 0, which is how rows are accumulated.
//
// Unless its kernel says otherwise, the col_stride of `out` is its width, and that of an input is
// its width or 0 (the same element all along a row); at least one input's is not 0, unless cols
// is 1.
using TileFunction = void (*)(const TileOp& op, const TileSlot* slots, ptrdiff_t rows,
                              ptrdiff_t cols);

// How much of the loop's tile an op covers.
enum TileExtent : uint8_t {
  kWholeTile,
  // The tile as one long row, which needs all of the op's slots to have no gap between rows.
  kFlatTile,
  // One element for each row, laid out as a single row.
  kOnePerRow,
  // This is added for the head of a register chain, whose function has another type.
  kHeadsChain = 4,
};

struct TileOp {
  KernelRef<TileFunction> function;
  // These are indices into the slots.
  uint8_t out = 0;
  uint8_t in[3] = {};
  // The first is the bit width of the op's type, or of a conversion's result. The others are a
  // comparison's Relation; a conversion's source, as its compute type, and result; or the exponent
  // and mantissa bits that reduce-precision keeps.
  uint8_t immediate[3] = {};
  uint8_t extent = kWholeTile;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TILE_TILE_OP_H_
