// The tables of the families that hold tile ops. Each function is as its namesake in tile_op.h, and
// gives a null function for what it leaves to another family.
#ifndef PICOHLO_INTERP_KERNELS_TILE_TABLES_H_
#define PICOHLO_INTERP_KERNELS_TILE_TABLES_H_

#include "interp/kernels/tile/tile_op.h"

namespace picohlo {

// They are not given add, multiply, maximum or minimum of pred.
struct ArithmeticTable {
  TileOp (*elementwise)(Isa isa, const ElementwiseSpec& spec);
  TileOp (*row_reduce)(Isa isa, Opcode opcode, ElementType type) = nullptr;
  TileFunction (*chain_head)(Isa isa) = nullptr;
};

struct ConversionTable {
  TileOp (*convert)(Isa isa, ElementType from, ElementType to);
  TileOp (*widen)(Isa isa, ElementType type);
  TileOp (*narrow)(Isa isa, ElementType type);
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TILE_TABLES_H_
