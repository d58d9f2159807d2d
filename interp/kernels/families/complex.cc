#include "interp/kernels/families.h"
#include "interp/kernels/tile/scalar/scalar_ops.h"
#include "interp/kernels/tile/tables.h"

namespace picohlo {
namespace {

TileOp Elementwise(Isa /*isa*/, const ElementwiseSpec& spec) { return scalar::ComplexOp(spec); }

constexpr ArithmeticTable kTable = {Elementwise};

}  // namespace

constinit const KernelFamily kComplexKernels = {{}, "complex", &kTable};

}  // namespace picohlo
