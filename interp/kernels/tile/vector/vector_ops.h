// The hot tile ops, compiled for each instruction set. Each function chooses among the variants of
// its namesake in kernels.h, and gives null for one that it lacks.
#ifndef PICOHLO_INTERP_KERNELS_TILE_VECTOR_VECTOR_OPS_H_
#define PICOHLO_INTERP_KERNELS_TILE_VECTOR_VECTOR_OPS_H_

#include <cstdint>

#include "interp/kernels/tile/kernels.h"
#include "interp/kernels/tile/register_chain.h"
#include "interp/simd/isa.h"

namespace picohlo {

PICOHLO_DECLARE_PER_ISA(TileFunction VectorF32Arithmetic(TileVariant variant))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorF32RareArithmetic(TileVariant variant))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorF32Math(TileVariant variant))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorF64Arithmetic(TileVariant variant))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorInt32(TileVariant variant))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorSelect64(TileVariant variant))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorConvert(TileVariant variant))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorF32Reduce(TileVariant variant))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorF64Reduce(TileVariant variant))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorInt32Reduce(TileVariant variant))

PICOHLO_DECLARE_PER_ISA(TileFunction VectorCopy32(uint32_t width))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorCopy(uint32_t width))
PICOHLO_DECLARE_PER_ISA(TileFunction VectorIota(uint32_t width))
PICOHLO_DECLARE_PER_ISA(RegisterChain::Function VectorRegisterChain(uint32_t variant))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TILE_VECTOR_VECTOR_OPS_H_
