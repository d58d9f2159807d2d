// One lowering for each fast kernel. `last` ends the claimed epilogue.
#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_PRODUCTS_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_PRODUCTS_H_

#include "interp/lower/contraction/contraction.h"
#include "interp/lower/contraction/weights.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// The length of nearly equal blocks of `count` things, if a block may have `most`.
inline int64_t EvenBlockLength(int64_t count, int64_t most) {
  return CeilDiv(count, CeilDiv(count, most));
}

Status LowerSmallGemm(Lowering& lowering, const Contraction& contraction, const Weights& weights,
                      const Instruction& last);

// Whether it is a GEMM of two arrays that is a result of the program, and would pack one of
// them.
bool IsMatmul(const Contraction& contraction, const Weights& weights, const Instruction& last);
// A Gemm with no scratch. False if the operands do not lie as it needs.
bool LowerMatmul(Lowering& lowering, const Contraction& contraction, const Weights& weights,
                 const Instruction& last);

struct MatmulTable {
  decltype(&LowerMatmul) lower;
};

bool IsMatVec(const Contraction& contraction, const Weights& weights);
Status LowerMatVec(Lowering& lowering, const Contraction& contraction, const Weights& weights,
                   const Instruction& last);

// The outputs along each side of a tile, or 0 if a direct convolution is faster or more accurate,
// or if the family is not listed.
int WinogradTileSize(Lowering& lowering, const Contraction& contraction, const Weights& weights);
// The same for a convolution whose window and types allow Winograd.
int ChooseWinogradTile(Lowering& lowering, const Contraction& contraction, const Weights& weights);
Status LowerWinograd(Lowering& lowering, const Contraction& contraction, const Weights& weights,
                     const Instruction& last);

// The table of the family "winograd", which alone refers to the last two functions.
struct WinogradTable {
  decltype(&ChooseWinogradTile) choose_tile;
  decltype(&LowerWinograd) lower;
  const Kernel* band_kernel;
};

// Takes every contraction for which ChoosePadding() is true.
Status LowerGemm(Lowering& lowering, const Contraction& contraction, const Weights& weights,
                 const Instruction& last);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_PRODUCTS_H_
