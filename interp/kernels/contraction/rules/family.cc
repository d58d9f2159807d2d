// Chooses among the fast kernels.
#include "interp/kernels/contraction/families.h"
#include "interp/kernels/contraction/rules/contraction.h"
#include "interp/kernels/contraction/rules/epilogue.h"
#include "interp/kernels/contraction/rules/patches.h"
#include "interp/kernels/contraction/rules/products.h"
#include "interp/kernels/contraction/rules/weights.h"

namespace picohlo {
namespace {

const Instruction* Claim(Lowering& lowering, const Instruction& op) {
  Contraction contraction;
  InputPadding padding;
  if (!Describe(op, contraction) || !ChoosePadding(contraction, padding)) return nullptr;
  return ClaimEpilogue(lowering, contraction);
}

Status LowerContraction(Lowering& lowering, const Instruction& op, const Instruction& last) {
  Contraction contraction;
  Describe(op, contraction);
  const Weights weights(lowering, contraction);
  if (contraction.IsTiny()) return LowerTinyGemm(lowering, contraction, weights, last);
  if (IsMatVec(contraction, weights)) return LowerMatVec(lowering, contraction, weights, last);
  if (WinogradTileSize(contraction, weights) != 0)
    return LowerWinograd(lowering, contraction, weights, last);
  return LowerGemm(lowering, contraction, weights, last);
}

constexpr LoweringRule kRules[] = {
    {Opcode::kDot, LowerContraction, Claim},
    {Opcode::kConvolution, LowerContraction, Claim},
};

}  // namespace

constinit const KernelFamily kFastContractionKernels = {kRules};

}  // namespace picohlo
