#include <algorithm>

#include "interp/kernels/families.h"
#include "interp/kernels/sorting/comparators.h"
#include "interp/kernels/sorting/sort.h"
#include "interp/kernels/sorting/top_k.h"
#include "interp/lower/lowering.h"

namespace picohlo {
namespace {

// Sorting an element takes about as long as moving this many.
constexpr int64_t kSortWork = 32;

int TaskCount(const Lowering& lowering, int64_t work, int64_t lines) {
  return static_cast<int>(std::min<int64_t>(lowering.TaskCount(work), lines));
}

Status LowerSort(Lowering& lowering, const Instruction& op, const Instruction& /*last*/) {
  const int count = op.operand_count();
  auto* arrays = lowering.persistent().NewArray<SortArray>(count);
  auto* inputs = lowering.temp().NewArray<Region>(count);
  auto* results = lowering.temp().NewArray<Region>(count);
  if (arrays == nullptr || inputs == nullptr || results == nullptr) return lowering.status();
  for (int i = 0; i < count; ++i) inputs[i] = lowering.ReadDense(op.operand(i));
  for (int i = 0; i < count; ++i) results[i] = lowering.NewResult(&op, i);

  const Dims dims = op.operand(0)->dims();
  const auto axis = static_cast<int>(op.dimensions()[0]);
  SortParams plan = {.outer = Product(dims.first(axis)),
                     .length = dims[axis],
                     .inner = Product(dims.from(axis + 1)),
                     .arrays = {arrays, count}};
  plan.keys = lowering.persistent().Copy(MatchSortKeys(*op.callee()).list());
  const bool by_key = !plan.keys.empty();
  if (by_key) {
    plan.tasks = TaskCount(lowering, Product(dims) * kSortWork, plan.outer * plan.inner);
  }
  const Region scratch = lowering.NewScratch(plan.tasks * plan.scratch_words() * 8);
  if (!by_key) plan.comparator = lowering.LowerCallee(*op.callee());
  auto* params = by_key ? lowering.AddStep<SortParams, RunSortByKey>(op, "sort_by_key")
                        : lowering.AddStep<SortParams, RunSortByCall>(op, "sort_by_call");
  if (params == nullptr) return lowering.status();
  *params = plan;
  lowering.BindOutput(params->scratch, scratch);
  for (int i = 0; i < count; ++i) {
    arrays[i].width = ByteWidth(op.operand(i)->type());
    lowering.BindInput(arrays[i].input, inputs[i]);
    lowering.BindOutput(arrays[i].result, results[i]);
  }
  return lowering.status();
}

Status LowerTopK(Lowering& lowering, const Instruction& op, const Instruction& /*last*/) {
  const Shape shape = op.operand(0)->shape();
  TopKParams plan = {.rows = Product(shape.dims().first(shape.rank() - 1)),
                     .length = shape.dims().back(),
                     .k = op.Get(attr::kK),
                     .order = {shape.type(), FloatOrder::kTotal, op.Get(attr::kLargest)}};
  plan.tasks = TaskCount(lowering, shape.element_count(), plan.rows);
  const Region input = lowering.ReadDense(op.operand(0));
  const Region values = lowering.NewResult(&op, 0);
  const Region positions = lowering.NewResult(&op, 1);
  const Region scratch = lowering.NewScratch(plan.tasks * plan.k * int64_t{sizeof(TopKEntry)});
  auto* params = lowering.AddStep<TopKParams, RunTopK>(op, "top_k");
  if (params == nullptr) return lowering.status();
  *params = plan;
  lowering.BindInput(params->input, input);
  lowering.BindOutput(params->values, values);
  lowering.BindOutput(params->positions, positions);
  lowering.BindOutput(params->scratch, scratch);
  return lowering.status();
}

constexpr LoweringRule kRules[] = {
    {Opcode::kSort, LowerSort},
    {Opcode::kTopK, LowerTopK},
};

}  // namespace

constinit const KernelFamily kSortingKernels = {kRules, "sorting"};

}  // namespace picohlo
