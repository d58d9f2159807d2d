#include "interp/lower/lowering.h"

#include <algorithm>

#include "hlo/dynamic/size_calls.h"
#include "hlo/types/broadcast.h"
#include "interp/lower/built_in.h"

namespace picohlo {
namespace {

constexpr int64_t kUnrollingWorkPerInstruction = 200;
// A short module may well spend more on each, as its loops unroll.
constexpr int kMinInstructionsPaidFor = 10'000;

bool HasElements(Shape shape) {
  if (!shape.is_tuple())
    return shape.is_array() && (!shape.is_bounded() || shape.element_count() > 0);
  for (const Shape element : shape.elements()) {
    if (HasElements(element)) return true;
  }
  return false;
}

int UseCount(const Instruction& value) {
  int count = value.is_root() ? 1 : 0;
  for ([[maybe_unused]] const Use* use : value.uses()) ++count;
  return count;
}

}  // namespace

Shape LeafShape(Shape shape, int leaf) {
  while (shape.is_tuple()) {
    // The last element that starts at or before the leaf; empty tuples before it start there too.
    int low = 0;
    for (int high = shape.tuple_size(); high - low > 1;) {
      const int middle = (low + high) / 2;
      (shape.leaf_offset(middle) <= leaf ? low : high) = middle;
    }
    leaf -= shape.leaf_offset(low);
    shape = shape.element(low);
  }
  return shape;
}

Lowering::Lowering(const Module& module, List<const KernelFamily*> families,
                   const LowerOptions& options, const Destination& destination, Arena& temp,
                   Arena& persistent)
    : Schedule(families, options, destination, temp, persistent),
      constants_(*this, destination.constants),
      fuser_(*this, constants_),
      values_(temp.NewArray<Value>(module.id_limit())),
      demands_(temp),
      small_arrays_work_(kUnrollingWorkPerInstruction *
                         std::max(module.id_limit(), kMinInstructionsPaidFor)) {
  // Any real address will do, since nothing is read there.
  nothing_.region = {NewBufferAt(Buffer::Home::kReadOnly, {Address::kWorkspace, 0}, 0, 1)};
  if (const DemandTable* table = FindFamily(kDynamicFamily)) table->find(module, temp, demands_);
  if (const RandomTable* table = FindFamily(kRandomFamily))
    rng_states_ = table->begin(*this, module);
}

View* Lowering::NewLeaves(int count) { return temp().NewArray<View>(count, Nothing()); }

View Lowering::NewStored(Shape shape) {
  if (!HasElements(shape)) return Nothing();
  return fuser_.Whole(fuser_.NewStoredArray(shape.type(), shape.element_count()));
}

List<View> Lowering::Leaves(const Instruction* value) const {
  return {values_[value->id()].leaves, value->shape().leaf_count()};
}

View Lowering::ViewOf(const Instruction* value, int leaf) {
  if (ok() && !values_[value->id()].is_lowered) {
    Update(Internal(*this, *value, " is read before it is lowered"));
  }
  return ok() ? Leaves(value)[leaf] : Nothing();
}

void Lowering::Define(const Instruction& value, int leaf, View view) {
  if (!ok()) return;
  values_[value.id()].leaves[leaf] = view;
  // What a tuple holds is never consumed, so one use is enough to have it stored.
  if (view.array->node != nullptr) {
    view.array->pending_uses += value.shape().is_tuple() ? 1 : UseCount(value);
  }
}

void Lowering::Consume(const Instruction* value) {
  Array* array = ViewOf(value).array;
  if (array->pending_uses > 0) --array->pending_uses;
}

Layout Lowering::LayoutOf(View view, Dims dims) {
  Layout layout = {view.array, view.offset, RowMajorStrides(dims)};
  if (!ok() || IsNothing(view) || FindStrides(view.segments, dims, layout.strides.data())) {
    return layout;
  }
  view = fuser_.Contiguous(view);
  return {view.array, view.offset, RowMajorStrides(dims)};
}

View Lowering::ViewOf(const Layout& layout, Dims dims) {
  return MakeView(temp(), layout.array, layout.offset, dims, layout.strides);
}

List<View> Lowering::LowerComputation(const Computation& computation, List<View> arguments) {
  if (!ok()) return {};
  int leaf_count = 0;
  for (const Instruction* instruction : computation.instructions()) {
    leaf_count += 1 + instruction->shape().leaf_count() / 16;
    if (leaf_count > kMaxInstructions - lowered_count_) {
      Update(InvalidArgument(*this,
                             "with its calls expanded, the module is above the "
                             "limit of ",
                             kMaxInstructions, " instructions"));
      return {};
    }
    if (!instruction->shape().is_static() && &computation != computation.module().entry()) {
      Update(
          Unimplemented(*this, *instruction, ": ", instruction->shape(), " is not a static shape"));
      return {};
    }
    values_[instruction->id()] = {NewLeaves(instruction->shape().leaf_count())};
  }
  lowered_count_ += leaf_count;
  const View* argument = arguments.begin();
  for (const Instruction* parameter : computation.parameters()) {
    for (int i = 0; i < parameter->shape().leaf_count(); ++i) Define(*parameter, i, *argument++);
    values_[parameter->id()].is_lowered = true;
  }

  const Instruction* caller = source();
  const SmallArraysTable* small_arrays =
      options().unroll_small_arrays ? FindFamily(kSmallArraysFamily) : nullptr;
  const ImageTable* layers = FindFamily(kImageFamily);
  const bool has_layers = layers != nullptr && caller != nullptr &&
                          caller->Is(Opcode::kLayerGroup) && caller->callee() == &computation;
  LowerFreeViews(computation);
  const Instruction* considered = nullptr;
  for (const Instruction* instruction : computation.instructions()) {
    if (ok() && small_arrays != nullptr && considered == nullptr && !IsLowered(instruction)) {
      set_source(instruction);
      considered = small_arrays->lower_run(*this, *instruction, small_arrays_work_);
    }
    if (instruction == considered) considered = nullptr;
    if (ok() && has_layers && !IsLowered(instruction)) layers->lower_layers(*this, *instruction);
    if (ok() && !IsLowered(instruction)) LowerInstruction(*instruction);
  }
  if (caller != nullptr) set_source(caller);
  return ok() ? Leaves(computation.root()) : List<View>();
}

List<View> Lowering::LowerAlone(const Instruction& instruction, List<View> operands) {
  for (int i = 0; i < operands.size(); ++i) {
    values_[instruction.operand(i)->id()] = {.leaves = temp().New<View>(operands[i]),
                                             .is_lowered = true};
  }
  values_[instruction.id()] = {NewLeaves(instruction.shape().leaf_count())};
  if (ok()) LowerInstruction(instruction);
  return ok() ? Leaves(&instruction) : List<View>();
}

// Constants and views of them come first, so that a rule knows them wherever they are written.
void Lowering::LowerFreeViews(const Computation& computation) {
  for (const Instruction* instruction : computation.instructions()) {
    if (!ok() || !IsView(*instruction)) continue;
    bool is_ready = true;
    for (const Instruction* operand : instruction->operands()) {
      is_ready &= values_[operand->id()].is_lowered;
    }
    values_[instruction->id()].is_lowered =
        is_ready && (!HasElements(instruction->shape()) || LowerView(*this, *instruction, false));
  }
}

void Lowering::LowerInstruction(const Instruction& instruction) {
  Value& value = values_[instruction.id()];
  set_source(&instruction);
  if (value.is_skipped) return;
  if (!HasElements(instruction.shape()) && !instruction.has_side_effect()) {
    // There is nothing to compute.
  } else if (IsCallTo(&instruction, kRankDispatch)) {
    if (const UnrankedTable* unranked = RequireFamily(kUnrankedFamily)) {
      unranked->lower_dispatch(*this, instruction);
    }
  } else if (!LowerWithFamily(instruction)) {
    LowerBuiltIn(instruction);
  }
  value.is_lowered = true;
}

bool Lowering::LowerWithFamily(const Instruction& instruction) {
  for (const KernelFamily* family : families()) {
    for (const LoweringRule& rule : family->rules) {
      if (rule.opcode != instruction.opcode()) continue;
      if (rule.takes != nullptr && !rule.takes(*this, instruction)) continue;
      // The rules of a family with a table ask for what they need.
      if (family->table == nullptr) NoteUse(family->id);
      // A rule may read past a convert, which then need not be stored beside its operand.
      for (const Instruction* operand : instruction.operands()) {
        if (operand->Is(Opcode::kConvert) && IsLowered(operand)) Consume(operand);
      }
      if (ok()) Update(rule.lower(*this, instruction));
      return true;
    }
  }
  return false;
}

void Lowering::LowerElementwise(const Instruction& instruction) {
  const int64_t count = instruction.shape().element_count();
  const List<NeededPrefix> needed = NeededOf(*this, &instruction);
  if (instruction.Is(Opcode::kSelect) && !needed.empty() &&
      FindFamily(kDynamicFamily)->mask_in_place(*this, instruction, needed))
    return;
  InlineVector<View, 3> operands;
  for (const Instruction* operand : instruction.operands()) {
    const View view = ViewOf(operand);
    operands.push_back(operand->rank() < instruction.rank() ? fuser_.Repeat(view, count) : view);
  }
  const View result =
      fuser_.Elementwise(instruction.opcode(), instruction.type(), operands, &instruction);
  for (const Instruction* operand : instruction.operands()) Consume(operand);
  Define(instruction, 0, result);
  result.array->needed = needed;
}

void Lowering::LowerBuiltIn(const Instruction& instruction) {
  if (IsView(instruction)) {
    LowerView(*this, instruction, true);
    return;
  }
  if (IsElementwise(instruction.opcode())) return LowerElementwise(instruction);
  switch (instruction.opcode()) {
    case Opcode::kBitcastConvert:
      if (const ElementType from = instruction.operand(0)->type();
          BitWidth(from) >= 32 && BitWidth(from) == BitWidth(instruction.type()) &&
          !IsComplex(from) && !IsComplex(instruction.type())) {
        return LowerElementwise(instruction);
      }
      return LowerBitcastConvert(*this, instruction);
    case Opcode::kCall:
    case Opcode::kFusedContraction:
    case Opcode::kFusion:
    case Opcode::kLayerGroup:
      return LowerCall(*this, instruction);
    case Opcode::kConcatenate:
      return LowerConcatenate(*this, instruction);
    case Opcode::kConditional:
      return LowerConditional(*this, instruction);
    case Opcode::kDynamicSlice:
      return LowerDynamicSlice(*this, instruction);
    case Opcode::kDynamicUpdateSlice:
      return LowerDynamicUpdateSlice(*this, instruction);
    case Opcode::kMap:
      return LowerMap(*this, instruction);
    case Opcode::kPad:
      return LowerPad(*this, instruction);
    case Opcode::kReduce:
      return LowerReduce(*this, instruction);
    case Opcode::kReduceWindow:
      return LowerReduceWindow(*this, instruction);
    case Opcode::kWhile:
      return LowerWhile(*this, instruction);
    default:
      if (const auto family = MissingFamily(instruction, families()); family != FamilyId::kNone) {
        RequireTable(family);
      }
      Update(Unimplemented(*this, instruction, ": none of the kernel families has it"));
  }
}

}  // namespace picohlo
