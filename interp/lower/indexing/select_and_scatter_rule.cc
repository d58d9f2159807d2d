#include <algorithm>

#include "interp/kernels/indexing/select_and_scatter.h"
#include "interp/lower/indexing/rules.h"

namespace picohlo {
namespace {

// Gives 1 if it is `a >= b`, -1 if it is `a <= b`, and otherwise 0.
int SelectionSign(const Computation& select) {
  const Instruction& root = *select.root();
  if (!root.Is(Opcode::kCompare) || root.operands() != select.parameters() ||
      root.Get(attr::kComparisonOrder) != ComparisonOrder::kNatural || select.has_side_effect()) {
    return 0;
  }
  if (root.Get(attr::kDirection) == Comparison::kGe) return 1;
  return root.Get(attr::kDirection) == Comparison::kLe ? -1 : 0;
}

// Each element along it is a window of its own.
bool IsPointwise(const WindowDim& dim) {
  return dim.size == 1 && dim.stride == 1 && dim.pad_low == 0 && dim.pad_high == 0 &&
         dim.base_dilation == 1;
}

void PlanWindows(const Instruction& op, ImageWriter& image, SelectAndScatterParams& params) {
  const List<WindowDim> window = op.Get(attr::kWindow);
  const Dims source_dims = op.operand(1)->dims();
  int begin = 0;
  int end = window.size();
  while (end > 0 && IsPointwise(window[end - 1])) --end;
  while (begin < end && IsPointwise(window[begin])) ++begin;
  const DimVector strides = RowMajorStrides(op.dims());
  PerDim<PoolDim> dims;
  for (int i = begin; i < end; ++i) {
    dims.push_back({.operand_size = op.dims()[i],
                    .operand_stride = strides[i],
                    .source_size = source_dims[i],
                    .window_size = window[i].size,
                    .window_stride = window[i].stride,
                    .pad_low = window[i].pad_low,
                    .base_dilation = window[i].base_dilation,
                    .window_dilation = window[i].window_dilation});
  }
  params.batch = Product(op.dims().first(begin));
  params.dims = image.Copy(dims.list());
  params.channels = Product(op.dims().from(end));
  params.operand_count = Product(op.dims().from(begin));
  params.source_count = Product(source_dims.from(begin));
}

// The most windows that can hold one element.
int64_t MostCollisions(const Instruction& op) {
  int64_t windows = 1;
  for (int i = 0; const WindowDim& dim : op.Get(attr::kWindow)) {
    const int64_t overlapping = dim.window_dilation > 1 ? dim.size : CeilDiv(dim.size, dim.stride);
    windows *= std::min(overlapping, op.operand(1)->dims()[i++]);
  }
  return windows;
}

SelectAndScatterParams* AddStep(Lowering& lowering, const Instruction& op, bool has_totals) {
  const int sign = SelectionSign(*op.callee(0));
  const int64_t count = op.shape().element_count();
  if (op.type() == ElementType::kF32 && sign != 0 && ReducesBy(*op.callee(1), Opcode::kAdd) &&
      count <= INT32_MAX) {
    auto* params = lowering.AddStep(kScatterPoolGradientKernel, op, "pool_gradient");
    if (params == nullptr) return nullptr;
    params->sign = static_cast<float>(sign);
    params->tasks = lowering.TaskCount(count);
    return params;
  }
  const Callee select = lowering.LowerCallee(*op.callee(0));
  const Callee scatter = has_totals ? Callee() : lowering.LowerCallee(*op.callee(1));
  auto* params = lowering.AddStep(kSelectAndScatterKernel, op, "select_and_scatter");
  if (params == nullptr) return nullptr;
  params->select = select;
  params->scatter = scatter;
  return params;
}

}  // namespace

Status LowerSelectAndScatter(Lowering& lowering, const Instruction& op) {
  const Region operand = lowering.ReadDense(op.operand(0));
  const Region source = lowering.ReadDense(op.operand(1));
  const Region initial = lowering.ReadDense(op.operand(2));
  const Region result = lowering.NewResult(&op);
  const std::optional<Combiner> combiner = FindCombiner(*op.callee(1));
  const bool has_totals =
      combiner && NeedsWideTotals(*combiner, op.callee(1)->root()->type(), MostCollisions(op));
  const int64_t words = op.shape().element_count() * WideTotals::WordsOf(op.type());
  const Region totals =
      has_totals ? lowering.NewScratch(words * int64_t{sizeof(double)}) : Region();
  SelectAndScatterParams* params = AddStep(lowering, op, has_totals);
  if (params == nullptr) return lowering.status();
  params->has_totals = has_totals;
  params->combiner = combiner.value_or(Combiner::kAdd);
  params->type = op.type();
  if (has_totals) lowering.BindOutput(params->totals, totals);
  PlanWindows(op, lowering.image(), *params);
  params->tasks = static_cast<int>(std::min<int64_t>(params->tasks, params->batch));
  lowering.BindInput(params->operand, operand);
  lowering.BindInput(params->source, source);
  lowering.BindInput(params->initial, initial);
  lowering.BindOutput(params->result, result);
  return lowering.status();
}

}  // namespace picohlo
