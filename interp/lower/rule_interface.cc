// The Lowerer as the rules of kernel families see it.
#include "interp/kernels/loop/control.h"
#include "interp/lower/lowerer.h"

namespace picohlo {

StridedRegion Lowerer::Read(const Instruction* value, int leaf) {
  View view = ViewOf(value, leaf);
  if (view.array->is_iota) view = fuser_.Contiguous(view);
  const Layout layout = LayoutOf(view, LeafShape(value->shape(), leaf).dims());
  view = {layout.array, layout.offset};
  fuser_.Settle(view);
  return {view.region(), layout.strides};
}

Region Lowerer::ReadDense(const Instruction* value, int leaf) {
  const View view = fuser_.Contiguous(ViewOf(value, leaf));
  if (ok() && values_[value->id()].leaves[leaf].array->constant == nullptr) {
    values_[value->id()].leaves[leaf] = view;  // Later readers share the copy.
  }
  return view.region();
}

Region Lowerer::ReadTransposed(const Instruction* value, Dims permutation) {
  Layout layout = LayoutOf(ViewOf(value), value->dims());
  if (layout.array == &nothing_) return nothing_.region;
  layout.strides = Pick(layout.strides, permutation);
  return fuser_.Contiguous(ViewOf(layout, Pick(value->dims(), permutation))).region();
}

KnownArray Lowerer::Known(const Instruction* value) {
  if (!ok() || !value->shape().is_array() || !values_[value->id()].is_lowered) return {};
  const View view = ViewOf(value);
  KnownArray known = {nullptr, RowMajorStrides(value->dims()), view.array->constant};
  if (!known.constant || !FindStrides(view.segments, value->dims(), known.strides.data()))
    return {};
  known.data = view.array->literal.at(view.offset);
  return known;
}

Region Lowerer::Packed(const Instruction* constant, List<int64_t> transform, int64_t bytes,
                       FunctionRef<void(std::byte*)> pack) {
  if (constant == nullptr) return constants_.Packed({}, -1, transform, bytes, pack);
  return constants_.Packed(constant->literal(), constant->Get(attr::kWeightIndex), transform, bytes,
                           pack);
}

const std::byte* Lowerer::ContentsOf(Region packed) const {
  return ok() ? constants_.ContentsOf(*packed.buffer) : nullptr;
}

List<NeededPrefix> Lowerer::PrefixesOf(List<Demand> demands) {
  Vector<NeededPrefix> needed(temp());
  for (const Demand& demand : demands) {
    if (demand.size == nullptr || !values_[demand.size->id()].is_lowered ||
        demand.extent > INT32_MAX) {
      continue;
    }
    const auto narrow = [](int64_t number) { return static_cast<int32_t>(number); };
    const Prefix prefix = {{},
                           narrow(demand.at_least),
                           narrow(demand.extent),
                           narrow(demand.scale),
                           narrow(demand.offset)};
    needed.push_back({demand.period(), prefix, ReadDense(demand.size, 0)});
  }
  return needed;
}

List<NeededPrefix> Lowerer::NeededOf(const Instruction* value) {
  const Demands* demands = demands_.Get(value);
  return demands != nullptr ? PrefixesOf(*demands) : List<NeededPrefix>();
}

bool Lowerer::IsNeededPast(const Instruction* value, int64_t dimension, const Instruction* size) {
  const Demands* demands = demands_.Get(value);
  return demands == nullptr || !demand_table_->ends_within(
                                   *demands, LeafShape(value->shape(), 0).dims(), dimension, size);
}

List<NeededPrefix> Lowerer::MaskOf(const Instruction* value, Literal& fill) {
  if (demand_table_ == nullptr || !value->Is(Opcode::kSelect) || value->operand(0)->rank() == 0)
    return {};
  const Demands within = demand_table_->where_true(value->operand(0));
  const KnownArray other = within.empty() ? KnownArray() : Known(value->operand(2));
  if (other.data != nullptr && other.constant->shape().element_count() == 1) {
    fill = {Shape::Scalar(value->type()), other.data};
  }
  return PrefixesOf(within);
}

void Lowerer::UsesOnly(const Instruction& user, const Instruction* value,
                       const NeededPrefix& prefix) {
  bool is_private = IsElementwise(value->opcode()) && !value->is_root();
  for (const Use* use : value->uses()) is_private &= use->user() == &user;
  if (!is_private || !ok()) return;
  Array* array = ViewOf(value).array;
  Vector<NeededPrefix> needed(temp());
  needed.push_back(prefix);
  needed.append(array->needed);
  array->needed = needed;
}

Region Lowerer::NewResult(const Instruction* value, int leaf) {
  const View view = NewStored(LeafShape(value->shape(), leaf));
  Define(*value, leaf, view);
  return view.region();
}

Region Lowerer::NewTransposedResult(const Instruction* value, Dims permutation) {
  const View stored = NewStored(value->shape());
  const DimVector stored_strides = RowMajorStrides(Pick(value->dims(), permutation));
  Layout layout = {stored.array, 0, stored_strides};
  for (int i = 0; i < permutation.size(); ++i) layout.strides[permutation[i]] = stored_strides[i];
  Define(*value, 0, IsNothing(stored) ? stored : ViewOf(layout, value->dims()));
  return stored.region();
}

Region Lowerer::NewResultFrom(const Instruction* value, int leaf, const Instruction* initial) {
  View view = ViewOf(initial);
  if (!IsNothing(view)) view = fuser_.Duplicate(view);
  Define(*value, leaf, view);
  return view.region();
}

Region Lowerer::NewScratch(int64_t bytes) { return {schedule_.NewBuffer(bytes, 64)}; }

Callee Lowerer::LowerCallee(const Computation& computation) {
  // Within another callee, its steps lie among that one's, and must be jumped over.
  Jump* bypass = schedule_.in_callee() ? schedule_.AddStep(kJumpKernel, "jump") : nullptr;
  const Shape result_shape = computation.root()->shape();
  View* arguments = NewLeaves(computation.parameter_count());
  Callee callee;
  Address* parameters = image().NewList(callee.parameters, computation.parameter_count());
  Address* results = image().NewList(callee.results, result_shape.leaf_count());
  if (!ok()) return {};

  schedule_.BeginCallee();
  callee.first_step = schedule_.NextLabel();
  for (int i = 0; i < computation.parameter_count(); ++i) {
    arguments[i] = NewStored(computation.parameter(i)->shape());
    schedule_.Bind(parameters[i], arguments[i].region());
  }
  const List<View> roots =
      LowerComputation(computation, {arguments, computation.parameter_count()});
  for (int i = 0; i < roots.size(); ++i) {
    // A kernel may write a parameter, for the next call, before it has read every result.
    const bool is_parameter = roots[i].array->is_stored() && roots[i].array->node == nullptr;
    const View result = is_parameter ? fuser_.Duplicate(roots[i]) : fuser_.Contiguous(roots[i]);
    schedule_.Bind(results[i], result.region());
  }
  callee.end_step = schedule_.NextLabel();
  if (bypass != nullptr) schedule_.SetJump(bypass->target, callee.end_step);
  schedule_.EndCallee();
  return callee;
}

bool Lowerer::Append(Step step, const Instruction& source, std::string_view kernel_name,
                     int64_t flops) {
  schedule_.set_source(&source);
  if (!schedule_.Append(step, kernel_name, flops)) return false;
  schedule_.AttachCallees();
  return true;
}

void Lowerer::BindInput(Address& address, Region region) {
  if (!ok() || region.buffer == nullptr) return;
  schedule_.Bind(address, region);
  schedule_.CountBytes(region.buffer->bytes - region.byte_offset);
}

void Lowerer::BindOutput(Address& address, Region region) { BindInput(address, region); }

void Lowerer::AllowOverwrite(Region result, Region operand) {
  if (ok() && result.byte_offset == 0 && operand.byte_offset == 0) {
    schedule_.AllowOverwrite(result.buffer, operand.buffer);
  }
}

}  // namespace picohlo
