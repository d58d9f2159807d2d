// One lowering for each fast kernel. `last` ends the claimed epilogue.
#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_RULES_PRODUCTS_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_RULES_PRODUCTS_H_

#include "interp/kernels/contraction/rules/contraction.h"
#include "interp/kernels/contraction/rules/weights.h"
#include "interp/lower/lowering.h"

namespace picohlo {

Status LowerTinyGemm(Lowering& lowering, const Contraction& contraction, const Weights& weights,
                     const Instruction& last);

bool IsMatVec(const Contraction& contraction, const Weights& weights);
Status LowerMatVec(Lowering& lowering, const Contraction& contraction, const Weights& weights,
                   const Instruction& last);

// The outputs along each side of a tile, or 0 if a direct convolution is the better.
int WinogradTileSize(const Contraction& contraction, const Weights& weights);
Status LowerWinograd(Lowering& lowering, const Contraction& contraction, const Weights& weights,
                     const Instruction& last);

// Of the family "winograd", which alone refers to LowerWinograd().
struct WinogradTable {
  decltype(&LowerWinograd) lower;
  BandKernel (*band_kernel)(Isa isa);
};

// Takes every contraction for which ChoosePadding() is true.
Status LowerGemm(Lowering& lowering, const Contraction& contraction, const Weights& weights,
                 const Instruction& last);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_CONTRACTION_RULES_PRODUCTS_H_
