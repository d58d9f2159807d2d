// Ops that apply a computation to elements. All fold in row-major order, from the init value.
#include "interp/reference/ops/reducer.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

// The operands of a reduction are its inputs and then as many init values.
List<Literal> InitValues(const Op& op) { return op.operands().from(op.operands().size() / 2); }

// The dimension along which each window holds all the elements up to its own, or all those from its
// own on, and otherwise only padding. It is -1 if the windows are not like that.
int CumulativeDim(List<WindowDim> window, Dims dims, Dims result_dims) {
  if (dims != result_dims) return -1;
  int found = -1;
  for (int d = 0; d < window.size(); ++d) {
    const WindowDim& w = window[d];
    if (w.stride != 1 || w.base_dilation != 1 || w.window_dilation != 1) return -1;
    if (w.pad_low != 0 && w.pad_low != w.size - 1) return -1;
    if (w.size == 1) continue;
    if (found >= 0 || w.size < dims[d]) return -1;
    found = d;
  }
  return found;
}

// Walks the first operand so that the elements of each result come together, in row-major order.
// Reducers may nest, so this and the next two keep their large locals out of their callers' frames.
[[gnu::noinline]] Positions ByResult(const Op& op, Dims reduced) {
  const Dims dims = op.operand_dims(0);
  DimVector order = OtherDims(dims.size(), reduced);
  order.append(OtherDims(dims.size(), order));
  return {dims, order};
}

// Each result is its neighbour's total with one more term, so the time is linear.
[[gnu::noinline]] Status Accumulate(const Op& op, Reducer& reducer, int dimension, bool forwards) {
  const int64_t size = op.operand_dims(0)[dimension];
  const int64_t stride = Product(op.operand_dims(0).from(dimension + 1));
  int64_t walked = 0;
  for (const int64_t ahead : ByResult(op, {dimension})) {
    const int64_t i = walked++ % size;
    const int64_t position = forwards ? ahead : ahead - i * stride + (size - 1 - i) * stride;
    if (i == 0) reducer.Start(0, InitValues(op), 0);
    PICOHLO_RETURN_IF_ERROR(reducer.Fold(0, op.operands(), position));
    reducer.Read(0, op.results(), position);
  }
  return OkStatus();
}

[[gnu::noinline]] Status FoldEachWindow(const Op& op, Reducer& reducer) {
  const List<WindowDim> window = op.Get(attr::kWindow);
  const List<Literal> init = InitValues(op);
  const Dims dims = op.operand_dims(0);
  DimVector index;
  int64_t to = 0;
  for (const Dims placement : Indices(op.out().dims())) {
    reducer.Start(0, init, 0);
    for (const Dims offset : Indices(WindowSizes(window))) {
      const bool inside = IndexUnderWindow(window, dims, placement, offset, index);
      PICOHLO_RETURN_IF_ERROR(
          reducer.Fold(0, inside ? op.operands() : init, inside ? Position(dims, index) : 0));
    }
    reducer.Read(0, op.results(), to++);
  }
  return OkStatus();
}

// The position of the element that `select` picks from one window, or -1 if it is all padding.
StatusOr<int64_t> SelectInWindow(const Op& op, ScalarCall& select, Dims placement) {
  const List<WindowDim> window = op.Get(attr::kWindow);
  const Dims dims = op.operand_dims(0);
  int64_t selected = -1;
  DimVector index;
  for (const Dims offset : Indices(WindowSizes(window))) {
    if (!IndexUnderWindow(window, dims, placement, offset, index)) continue;
    if (selected >= 0) {
      select.Set(0, op.operand(0).at(selected));
      select.Set(1, At(op.operand(0), index));
      PICOHLO_RETURN_IF_ERROR(select.Run());
      if (select.is_true()) continue;
    }
    selected = Position(dims, index);
  }
  return selected;
}

}  // namespace

Status Map(Op& op) {
  ScalarCall function(op);
  PICOHLO_RETURN_IF_ERROR(op.status());
  const Output out = op.out();
  for (int64_t position = 0; position < out.count(); ++position) {
    for (int i = 0; i < op.operands().size(); ++i) function.Set(i, op.operand(i).at(position));
    PICOHLO_RETURN_IF_ERROR(function.Run());
    out.Set(position, function.result());
  }
  return OkStatus();
}

Status Reduce(Op& op) {
  Reducer reducer(op, 1, /*widens=*/true);
  PICOHLO_RETURN_IF_ERROR(op.status());
  Positions positions = ByResult(op, op.Get(attr::kDimensions));
  const Positions::Iterator next = positions.begin();
  const int64_t count = op.out().count();
  const int64_t terms = count > 0 ? op.operand(0).shape().element_count() / count : 0;
  for (int64_t to = 0; to < count; ++to) {
    reducer.Start(0, InitValues(op), 0);
    for (int64_t i = 0; i < terms; ++i, ++next) {
      PICOHLO_RETURN_IF_ERROR(reducer.Fold(0, op.operands(), *next));
    }
    reducer.Read(0, op.results(), to);
  }
  return OkStatus();
}

Status ReduceWindow(Op& op) {
  if (op.out().count() == 0) return OkStatus();
  Reducer reducer(op, 2, /*widens=*/true);
  PICOHLO_RETURN_IF_ERROR(op.status());
  const List<WindowDim> window = op.Get(attr::kWindow);
  const List<Literal> init = InitValues(op);
  const Dims dims = op.operand_dims(0);
  const int cumulative = CumulativeDim(window, dims, op.out().dims());
  if (cumulative >= 0 && !op.instruction().has_side_effect()) {
    // Padding that meets only the init value can be left out if it leaves that value as it is.
    const bool forwards = window[cumulative].pad_low > 0;
    reducer.Start(0, init, 0);
    reducer.Start(1, init, 0);
    PICOHLO_RETURN_IF_ERROR(reducer.Fold(1, init, 0));
    if (reducer.HoldsTheSame(0, 1) && (forwards || reducer.is_commutative())) {
      return Accumulate(op, reducer, cumulative, forwards);
    }
  }
  return FoldEachWindow(op, reducer);
}

Status SelectAndScatter(Op& op) {
  const int64_t count = op.out().count();
  ScalarCall select(op, 0);
  Reducer scatter(op, count, /*widens=*/false, /*callee=*/1);
  PICOHLO_RETURN_IF_ERROR(op.status());
  for (int64_t i = 0; i < count; ++i) scatter.Start(i, {op.operand(2)}, 0);
  const Dims source_dims = op.operand_dims(1);
  for (const Dims placement : Indices(source_dims)) {
    PICOHLO_ASSIGN_OR_RETURN(const int64_t selected, SelectInWindow(op, select, placement));
    if (selected < 0) continue;
    PICOHLO_RETURN_IF_ERROR(
        scatter.Fold(selected, {op.operand(1)}, Position(source_dims, placement)));
  }
  for (int64_t i = 0; i < count; ++i) scatter.Read(i, op.results(), i);
  return OkStatus();
}

}  // namespace picohlo::reference
