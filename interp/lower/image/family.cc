#include "interp/lower/built_in.h"
#include "interp/lower/image/layer_group.h"
#include "interp/lower/image/layers.h"
#include "interp/lower/schedule/kernel_family.h"
#include "passes/raising/layer_groups.h"

namespace picohlo {
namespace {

bool TakesDepthwise(Lowering& lowering, const Instruction& op) {
  Contraction c;
  return Describe(lowering, op, c) && c.depthwise && IsSlidingDepthwise(c, Weights(lowering, c));
}

Status LowerDepthwise(Lowering& lowering, const Instruction& op) {
  lowering.NoteUse(FamilyId::kImage);
  Contraction c;
  Describe(lowering, op, c);
  return LowerSlidingDepthwise(lowering, c, Weights(lowering, c));
}

bool TakesPool(Lowering& lowering, const Instruction& op) {
  PoolMatch match;
  return MatchPool(lowering, op, match);
}

Status LowerLonePool(Lowering& lowering, const Instruction& op) {
  lowering.NoteUse(FamilyId::kImage);
  return LowerPool(lowering, op);
}

constexpr LoweringRule kRules[] = {
    {Opcode::kConvolution, LowerDepthwise, TakesDepthwise},
    {Opcode::kFusedContraction, LowerDepthwise, TakesDepthwise},
    {Opcode::kReduceWindow, LowerLonePool, TakesPool},
    {Opcode::kSelectAndScatter, LowerLonePool, TakesPool},
};

constexpr ImageTable kTable = {LowerLayers};

}  // namespace

constinit const KernelFamily kImageKernels = {
    kImageFamily, kRules, &kTable, RaiseWith<RaiseLayerGroups>, RaiseOrder::kLayerGroups};

}  // namespace picohlo
