// The cold tile ops, compiled once: whatever the vector ops leave. Each function is as its namesake
// in tile_op.h.
#ifndef PICOHLO_INTERP_KERNELS_TILE_SCALAR_SCALAR_OPS_H_
#define PICOHLO_INTERP_KERNELS_TILE_SCALAR_SCALAR_OPS_H_

#include "interp/kernels/tile/tile_op.h"

namespace picohlo::scalar {

TileOp Int32Op(const ElementwiseSpec& spec);
TileOp Int64Op(const ElementwiseSpec& spec);
TileOp F32Op(const ElementwiseSpec& spec);
TileOp F64Op(const ElementwiseSpec& spec);
TileOp ComplexOp(const ElementwiseSpec& spec);
// For 64-bit integers.
TileOp RowReduce(Opcode opcode, ElementType type);

TileOp Convert(ElementType from, ElementType to);
// For the floats of 8 bits and fewer.
TileOp Widen(ElementType type);
TileOp Narrow(ElementType type);

}  // namespace picohlo::scalar

#endif  // PICOHLO_INTERP_KERNELS_TILE_SCALAR_SCALAR_OPS_H_
