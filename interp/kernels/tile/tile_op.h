// The instructions of the fused loop's bytecode. Each is one SIMD loop over a small 2-D tile.
#ifndef PICOHLO_INTERP_KERNELS_TILE_TILE_OP_H_
#define PICOHLO_INTERP_KERNELS_TILE_TILE_OP_H_

#include <cstddef>
#include <cstdint>

#include "hlo/ir/opcode.h"
#include "hlo/types/element_type.h"
#include "interp/lower/kernel_family.h"
#include "interp/simd/isa.h"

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
using TileFunction = void (*)(const TileOp& op, const TileSlot* slots, ptrdiff_t rows,
                              ptrdiff_t cols);

struct TileOp {
  TileFunction function;
  // Indices into the slots.
  uint8_t out;
  uint8_t in[3];
  // For the function's own use: an element type, a bit width and so on.
  uint8_t immediate[3];
  // For the loop's own use.
  uint8_t extent;
};

// Each Select function gives an op with `function` and `immediate` set, or a null `function` where
// there is no such op or its family is not listed. Values in registers have their ComputeType(),
// and are always exact values of their own type: a bf16 is a rounded f32, an s4 a sign-extended
// s32, a pred a u32 0 or 1.
//
// Unless said otherwise the col_stride of `out` is its width, and that of an input is its width or
// 0 (the same element all along a row); at least one input's is not 0, unless cols is 1.

// An elementwise op, neither convert nor clamp, on compute types.
struct ElementwiseSpec {
  Opcode opcode = Opcode::kAdd;
  // The HLO type of the last operand.
  ElementType type = ElementType::kInvalid;
  Comparison direction = Comparison::kEq;
  ComparisonOrder order = ComparisonOrder::kNatural;
  int64_t exponent_bits = 0;
  int64_t mantissa_bits = 0;
};
// Where the result's type is narrower than its compute type, the result is not yet rounded or
// wrapped: the caller follows with SelectRound(). A pred result is always exact.
TileOp SelectElementwise(KernelSource& kernels, const ElementwiseSpec& spec);
// Rounds or wraps a value of ComputeType(type) to the nearest of `type`, a narrow type but not
// pred.
TileOp SelectRound(KernelSource& kernels, ElementType type);
// HLO's convert, from the compute type of `from` to that of `to`, with one rounding, to `to`
// itself.
TileOp SelectConvert(KernelSource& kernels, ElementType from, ElementType to);

// Between a narrow type as it is stored and its compute type. Narrowing is given exact values.
TileOp SelectWiden(KernelSource& kernels, ElementType type);
TileOp SelectNarrow(KernelSource& kernels, ElementType type);

// Moves elements of 1, 2, 4, 8 or 16 bytes, with any strides at all on both sides, so that it also
// fills, transposes and reverses. `out` does not overlap the input.
TileOp SelectCopy(Isa isa, int width);

// Writes the "addresses" of the input's elements, which are never read, as s32 or s64 (`type`):
// data + row * row_stride + col * col_stride, for any strides.
TileOp SelectIota(Isa isa, ElementType type);

// out[row] = op(in[1][row], the reduction of the row of in[0]), for add, multiply, maximum,
// minimum, and, or or xor on f32, f64, pred or a 32- or 64-bit integer. Only the row_stride of
// `out` and in[1] counts; they may be the same tile. The order of a sum depends on `cols` alone.
TileOp SelectRowReduce(KernelSource& kernels, Opcode opcode, ElementType type);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TILE_TILE_OP_H_
