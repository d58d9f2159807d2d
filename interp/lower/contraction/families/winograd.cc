#include "interp/kernels/families.h"
#include "interp/lower/contraction/products.h"

namespace picohlo {
namespace {

BandKernel BandKernelFor(Isa isa) { return PICOHLO_FOR_ISA(isa, RunWinogradBand); }

constexpr WinogradTable kTable = {ChooseWinogradTile, LowerWinograd, BandKernelFor};

}  // namespace

constinit const KernelFamily kWinogradKernels = {{}, "winograd", &kTable};

}  // namespace picohlo
