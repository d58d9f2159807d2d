#include "interp/kernels/contraction/winograd.h"

#include "interp/kernels/families.h"
#include "interp/lower/contraction/products.h"

namespace picohlo {
namespace {

constexpr WinogradTable kTable = {ChooseWinogradTile, LowerWinograd, &kWinogradBandKernel};

}  // namespace

constinit const KernelFamily kWinogradKernels = {{}, "winograd", &kTable};

}  // namespace picohlo
