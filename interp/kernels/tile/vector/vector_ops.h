// The hot tile ops, compiled for each instruction set. Each function is as its namesake in
// tile_op.h, but gives a null function for what is left to the scalar ops.
#ifndef PICOHLO_INTERP_KERNELS_TILE_VECTOR_VECTOR_OPS_H_
#define PICOHLO_INTERP_KERNELS_TILE_VECTOR_VECTOR_OPS_H_

#include "interp/kernels/tile/tile_op.h"
#include "interp/simd/isa.h"

namespace picohlo {

// These are not given add, multiply, maximum or minimum of pred. There is one for each family.
PICOHLO_DECLARE_PER_ISA(TileOp VectorF32Op(const ElementwiseSpec& spec))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorChain())
PICOHLO_DECLARE_PER_ISA(TileOp VectorF32Math(const ElementwiseSpec& spec))
PICOHLO_DECLARE_PER_ISA(TileOp VectorF64Op(const ElementwiseSpec& spec))
PICOHLO_DECLARE_PER_ISA(TileOp VectorIntegerOp(const ElementwiseSpec& spec))
PICOHLO_DECLARE_PER_ISA(TileOp VectorSelect64())
PICOHLO_DECLARE_PER_ISA(TileOp VectorF32Reduce(Opcode opcode))
PICOHLO_DECLARE_PER_ISA(TileOp VectorF64Reduce(Opcode opcode))
PICOHLO_DECLARE_PER_ISA(TileOp VectorIntegerReduce(Opcode opcode, ElementType type))

PICOHLO_DECLARE_PER_ISA(TileOp VectorConvert(ElementType from, ElementType to))
PICOHLO_DECLARE_PER_ISA(TileOp VectorWiden(ElementType type))
PICOHLO_DECLARE_PER_ISA(TileOp VectorNarrow(ElementType type))
PICOHLO_DECLARE_PER_ISA(TileOp VectorCopy(int width))
PICOHLO_DECLARE_PER_ISA(TileOp VectorIota(ElementType type))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TILE_VECTOR_VECTOR_OPS_H_
