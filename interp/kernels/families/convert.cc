#include "interp/kernels/families.h"
#include "interp/kernels/tile/tables.h"
#include "interp/kernels/tile/vector/vector_ops.h"

namespace picohlo {
namespace {

TileOp Convert(Isa isa, ElementType from, ElementType to) {
  return PICOHLO_FOR_ISA(isa, VectorConvert)(from, to);
}
TileOp Widen(Isa isa, ElementType type) { return PICOHLO_FOR_ISA(isa, VectorWiden)(type); }
TileOp Narrow(Isa isa, ElementType type) { return PICOHLO_FOR_ISA(isa, VectorNarrow)(type); }

constexpr ConversionTable kTable = {Convert, Widen, Narrow};

}  // namespace

constinit const KernelFamily kConvertKernels = {{}, "convert", &kTable};

}  // namespace picohlo
