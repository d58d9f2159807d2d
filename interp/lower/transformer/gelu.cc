#include "interp/kernels/transformer/gelu.h"

#include "interp/lower/lowering.h"
#include "passes/raising/gelu.h"

namespace picohlo {
namespace {

// One element takes about as long as this many multiply-adds of a matrix product.
constexpr int64_t kCostOfElement = 16;

// The kernel takes a prefix of the whole array and one of each run, such as the size of a batch and
// the length of a sequence.
void BindNeeded(Lowering& lowering, List<NeededPrefix> prefixes, int64_t count,
                GeluParams& params) {
  // Shorter runs would be mostly their ends.
  constexpr int64_t kMinPeriod = 256;
  const NeededPrefix* whole = nullptr;
  const NeededPrefix* each = nullptr;
  for (const NeededPrefix& needed : prefixes) {
    if (needed.period >= kMinPeriod) (needed.period == count ? whole : each) = &needed;
  }
  params.period = each != nullptr ? each->period : count;
  params.runs = count / params.period;
  lowering.BindPrefix(whole, each != nullptr ? params.needed_runs : params.needed_elements);
  lowering.BindPrefix(each, params.needed_elements);
}

Status LowerGelu(Lowering& lowering, const Instruction& op) {
  const Region from = lowering.ReadDense(op.operand(0));
  const List<NeededPrefix> needed = NeededOf(lowering, &op);
  const Region to = lowering.NewResult(&op);
  const int64_t count = op.shape().element_count();
  GeluParams* params = lowering.AddStep(kGeluKernel, op, "gelu", count);
  if (params == nullptr) return lowering.status();
  params->is_exact = !op.Get(attr::kApproximate);
  params->tasks = lowering.TaskCount(count * kCostOfElement);
  BindNeeded(lowering, needed, count, *params);
  lowering.BindInput(params->from, from);
  lowering.BindOutput(params->to, to);
  lowering.AllowOverwrite(to, from);
  return lowering.status();
}

constexpr LoweringRule kRules[] = {{Opcode::kGelu, LowerGelu}};

}  // namespace

constinit const KernelFamily kGeluKernels = {kGeluFamily, kRules, nullptr, RaiseWith<RaiseGelu>};

}  // namespace picohlo
