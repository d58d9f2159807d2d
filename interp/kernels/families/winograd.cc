#include "interp/kernels/contraction/rules/products.h"
#include "interp/kernels/families.h"

namespace picohlo {
namespace {

constexpr WinogradTable kTable = {LowerWinograd};

}  // namespace

constinit const KernelFamily kWinogradKernels = {{}, "winograd", &kTable};

}  // namespace picohlo
