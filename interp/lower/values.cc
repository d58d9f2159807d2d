// The operands and results of rules.
#include "interp/kernels/loop/control.h"
#include "interp/lower/lowering.h"

namespace picohlo {

StridedRegion Lowering::Read(const Instruction* value, int leaf) {
  View view = ViewOf(value, leaf);
  if (view.array->is_iota) view = fuser_.Contiguous(view);
  const Layout layout = LayoutOf(view, LeafShape(value->shape(), leaf).dims());
  view = {layout.array, layout.offset};
  fuser_.Settle(view);
  return {view.region(), layout.strides};
}

Region Lowering::ReadDense(const Instruction* value, int leaf) {
  const View view = fuser_.Contiguous(ViewOf(value, leaf));
  if (ok() && values_[value->id()].leaves[leaf].array->constant == nullptr) {
    values_[value->id()].leaves[leaf] = view;  // Later readers share the copy.
  }
  return view.region();
}

Region Lowering::ReadTransposed(const Instruction* value, Dims permutation) {
  Layout layout = LayoutOf(ViewOf(value), value->dims());
  if (layout.array == &nothing_) return nothing_.region;
  layout.strides = Pick(layout.strides, permutation);
  return fuser_.Contiguous(ViewOf(layout, Pick(value->dims(), permutation))).region();
}

KnownArray Lowering::Known(const Instruction* value) {
  if (!ok() || !value->shape().is_array() || !values_[value->id()].is_lowered) return {};
  const View view = ViewOf(value);
  KnownArray known = {nullptr, RowMajorStrides(value->dims()), view.array->constant};
  if (!known.constant || !FindStrides(view.segments, value->dims(), known.strides.data()))
    return {};
  known.data = view.array->literal.at(view.offset);
  return known;
}

Region Lowering::NewResult(const Instruction* value, int leaf) {
  const View view = NewStored(LeafShape(value->shape(), leaf));
  Define(*value, leaf, view);
  return view.region();
}

Region Lowering::NewTransposedResult(const Instruction* value, Dims permutation) {
  const View stored = NewStored(value->shape());
  const DimVector stored_strides = RowMajorStrides(Pick(value->dims(), permutation));
  Layout layout = {stored.array, 0, stored_strides};
  for (int i = 0; i < permutation.size(); ++i) layout.strides[permutation[i]] = stored_strides[i];
  Define(*value, 0, IsNothing(stored) ? stored : ViewOf(layout, value->dims()));
  return stored.region();
}

Region Lowering::NewResultFrom(const Instruction* value, int leaf, const Instruction* initial) {
  View view = ViewOf(initial);
  if (!IsNothing(view)) view = fuser_.Duplicate(view);
  Define(*value, leaf, view);
  return view.region();
}

Callee Lowering::LowerCallee(const Computation& computation) {
  // Within another callee, its steps lie among that one's, and must be jumped over.
  Jump* bypass = in_callee() ? AddStep(kJumpKernel, "jump") : nullptr;
  const Shape result_shape = computation.root()->shape();
  View* arguments = NewLeaves(computation.parameter_count());
  Callee callee;
  Address* parameters = image().NewList(callee.parameters, computation.parameter_count());
  Address* results = image().NewList(callee.results, result_shape.leaf_count());
  if (!ok()) return {};

  BeginCallee();
  callee.first_step = NextLabel();
  for (int i = 0; i < computation.parameter_count(); ++i) {
    arguments[i] = NewStored(computation.parameter(i)->shape());
    Bind(parameters[i], arguments[i].region());
  }
  const List<View> roots =
      LowerComputation(computation, {arguments, computation.parameter_count()});
  for (int i = 0; i < roots.size(); ++i) {
    // A kernel may write a parameter, for the next call, before it has read every result.
    const bool is_parameter = roots[i].array->is_stored() && roots[i].array->node == nullptr;
    const View result = is_parameter ? fuser_.Duplicate(roots[i]) : fuser_.Contiguous(roots[i]);
    Bind(results[i], result.region());
  }
  callee.end_step = NextLabel();
  if (bypass != nullptr) SetJump(bypass->target, callee.end_step);
  EndCallee();
  return callee;
}

}  // namespace picohlo
