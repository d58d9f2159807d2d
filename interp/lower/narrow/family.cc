// The family for f32 sums of narrower operands, which packs weights without widening them.
#include "interp/kernels/narrow/kernels.h"
#include "interp/lower/narrow/rules.h"
#include "interp/lower/narrow/tied_embedding.h"
#include "interp/lower/schedule/kernel_family.h"
#include "passes/raising/dequantize.h"

namespace picohlo {
namespace {

bool TakesTiedEmbedding(Lowering& lowering, const Instruction& gather) {
  return IsTiedEmbedding(lowering, gather, PackedValuesOf);
}

StatusOr<bool> Raise(Module& module, const LowerOptions& options, Target target) {
  PICOHLO_ASSIGN_OR_RETURN(const bool has_weights,
                           RaiseDequantizeWith(module, !options.weights_in_place));
  PICOHLO_ASSIGN_OR_RETURN(const bool has_epilogues, RaiseContractions(module, options, target));
  return has_weights || has_epilogues;
}

constexpr LoweringRule kRules[] = {
    kContractionRules[0],
    kContractionRules[1],
    kContractionRules[2],
    {Opcode::kDequantize, LowerDequantize},
    {Opcode::kGather, LowerTiedEmbedding, TakesTiedEmbedding},
};

constexpr GemmFamily kTable = {
    .matvec = &kNarrowMatVecKernel,
    .stage = &kNarrowStageKernel,
    .round_sums = &kRoundSumsKernel,
    .pack = &kNarrowPackKernel,
    .lower_packed = LowerPackedProduct,
    .round_panels =
        [](Isa isa, ElementType type, float* panels, ptrdiff_t count) {
          PICOHLO_FOR_ISA(isa, RoundPanels)
          (type, panels, count);
        },
};

}  // namespace

constinit const KernelFamily kNarrowProductsKernels = {kNarrowProductsFamily, kRules, &kTable,
                                                       Raise, RaiseOrder::kWeights};

}  // namespace picohlo
