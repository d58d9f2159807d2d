// Ops that apply a computation to elements. All fold in row-major order, from the init value.
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

constexpr int64_t kInitValue = -1;

// The operands of a reduction are its inputs and then as many init values.
int InputCount(const Op& op) { return op.operands().size() / 2; }

void FillWithInitValues(const Op& op) {
  const int count = InputCount(op);
  for (int i = 0; i < count; ++i) op.out(i).Fill(op.operand(count + i).data());
}

// result[to] = reducer(result[to], input[from]), for all the inputs together.
Status Fold(const Op& op, ScalarCall& reducer, int64_t to, int64_t from) {
  const int count = InputCount(op);
  for (int i = 0; i < count; ++i) {
    reducer.Set(i, op.out(i).at(to));
    reducer.Set(count + i,
                from == kInitValue ? op.operand(count + i).data() : op.operand(i).at(from));
  }
  PICOHLO_RETURN_IF_ERROR(reducer.Run());
  for (int i = 0; i < count; ++i) op.out(i).Set(to, reducer.result(i));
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
  ScalarCall reducer(op);
  PICOHLO_RETURN_IF_ERROR(op.status());
  FillWithInitValues(op);
  const Dims dims = op.operand_dims(0);
  const DimVector kept = OtherDims(dims.size(), op.Get(attr::kDimensions));
  for (const Dims index : Indices(dims)) {
    const int64_t to = Position(op.out().dims(), Pick(index, kept));
    PICOHLO_RETURN_IF_ERROR(Fold(op, reducer, to, Position(dims, index)));
  }
  return OkStatus();
}

Status ReduceWindow(Op& op) {
  ScalarCall reducer(op);
  PICOHLO_RETURN_IF_ERROR(op.status());
  FillWithInitValues(op);
  const List<WindowDim> window = op.Get(attr::kWindow);
  const Dims dims = op.operand_dims(0);
  DimVector index;
  for (const Dims placement : Indices(op.out().dims())) {
    const int64_t to = Position(op.out().dims(), placement);
    for (const Dims offset : Indices(WindowSizes(window))) {
      const bool inside = IndexUnderWindow(window, dims, placement, offset, index);
      PICOHLO_RETURN_IF_ERROR(Fold(op, reducer, to, inside ? Position(dims, index) : kInitValue));
    }
  }
  return OkStatus();
}

Status SelectAndScatter(Op& op) {
  ScalarCall select(op, 0);
  ScalarCall scatter(op, 1);
  PICOHLO_RETURN_IF_ERROR(op.status());
  const Output out = op.out();
  out.Fill(op.operand(2).data());
  for (const Dims placement : Indices(op.operand_dims(1))) {
    PICOHLO_ASSIGN_OR_RETURN(const int64_t selected, SelectInWindow(op, select, placement));
    if (selected < 0) continue;
    scatter.Set(0, out.at(selected));
    scatter.Set(1, At(op.operand(1), placement));
    PICOHLO_RETURN_IF_ERROR(scatter.Run());
    out.Set(selected, scatter.result());
  }
  return OkStatus();
}

}  // namespace picohlo::reference
