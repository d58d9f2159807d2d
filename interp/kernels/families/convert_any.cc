#include "interp/kernels/families.h"
#include "interp/kernels/tile/scalar/scalar_ops.h"
#include "interp/kernels/tile/tables.h"

namespace picohlo {
namespace {

TileOp Convert(Isa /*isa*/, ElementType from, ElementType to) { return scalar::Convert(from, to); }
TileOp Widen(Isa /*isa*/, ElementType type) { return scalar::Widen(type); }
TileOp Narrow(Isa /*isa*/, ElementType type) { return scalar::Narrow(type); }

constexpr ConversionTable kTable = {Convert, Widen, Narrow};

}  // namespace

constinit const KernelFamily kConvertAnyKernels = {{}, "convert_any", &kTable};

}  // namespace picohlo
