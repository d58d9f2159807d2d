// The family for mixtures of experts. A `ragged-dot` is a GEMM that runs once for each group.
#include "passes/raising/experts.h"

#include "hlo/analysis/dimensions.h"
#include "interp/lower/contraction/rules.h"
#include "interp/lower/schedule/kernel_family.h"

namespace picohlo {
namespace {

constexpr Axis kRowsByDepth[] = {kRowAxis, kDepthAxis};
constexpr Axis kStack[] = {kGroupAxis, kDepthAxis, kColumnAxis};
constexpr Axis kRowsByColumns[] = {kRowAxis, kColumnAxis};

// The family's pass has left only such ops as IsProductOfExperts().
Status LowerRaggedDot(Lowering& lowering, const Instruction& op) {
  const int64_t depth = op.Get(attr::kLhsContractingDims)[0];
  const Dims group = op.Get(attr::kRhsGroupDims);
  const Dims summed = op.Get(attr::kRhsContractingDims);
  Contraction c = {.op = &op, .result = &op, .ragged_kernel = &kRaggedGemmKernel};
  c.a = {op.operand(0), {1 - depth, depth}, kRowsByDepth};
  c.b = {BeforeWidening(op.operand(1), c.sum_type),
         {group[0], summed[0], OtherDims(3, group, summed)[0]},
         kStack};
  c.out = {&op, {0, 1}, kRowsByColumns};
  c.a.sizes[kRowAxis] = c.out.sizes[kRowAxis] = op.dims()[0];
  c.a.sizes[kDepthAxis] = c.b.sizes[kDepthAxis] = op.operand(0)->dims()[depth];
  c.b.sizes[kColumnAxis] = c.out.sizes[kColumnAxis] = op.dims()[1];
  c.b.sizes[kGroupAxis] = op.operand(2)->dims()[0];
  return LowerDescribed(lowering, c);
}

StatusOr<bool> Raise(Module& module, const LowerOptions& options, Target target) {
  PICOHLO_ASSIGN_OR_RETURN(
      const bool changed,
      RaiseExpertsWith(module, {MaxElements(target), !options.weights_in_place}));
  // The module may have needed only to have an op expanded.
  if (changed && options.on_family) options.on_family(FamilyName(FamilyId::kExperts));
  return changed;
}

constexpr LoweringRule kRules[] = {{Opcode::kRaggedDot, LowerRaggedDot}};

}  // namespace

constinit const KernelFamily kExpertsKernels = {kExpertsFamily, kRules, nullptr, Raise};

}  // namespace picohlo
