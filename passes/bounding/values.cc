#include "passes/bounding/values.h"

#include "hlo/dynamic/size_calls.h"
#include "interp/reference/evaluator.h"

namespace picohlo::bounding {
namespace {

bool IsSmall(Shape shape) {
  return CanHoldSizes(shape.type()) && shape.is_static() &&
         shape.element_count() <= kMaxSizeElements;
}

bool OnlyMoves(const Instruction& op) {
  return List<Opcode>({Opcode::kBroadcast, Opcode::kConcatenate, Opcode::kCopy, Opcode::kPad,
                       Opcode::kReshape, Opcode::kReverse, Opcode::kSlice, Opcode::kTranspose})
      .Contains(op.opcode());
}

// Whether computing all of it may take much longer than masking it. An update in place does not.
bool IsWorthMasking(const Instruction* x) {
  constexpr int64_t kFewElements = 256;
  constexpr int kMaxViews = 16;
  for (int i = 0; i < kMaxViews && x->operand_count() > 0; ++i) {
    const bool is_view = x->Is(Opcode::kSetDimensionSize) || x->Is(Opcode::kGetTupleElement) ||
                         x->Is(Opcode::kReshape) || x->Is(Opcode::kTranspose) ||
                         x->Is(Opcode::kBroadcast) || IsCallTo(x, kPadToStatic);
    if (!is_view) {
      return x->shape().element_count() > kFewElements &&
             (IsElementwise(x->opcode()) || x->Is(Opcode::kDot) || x->Is(Opcode::kConvolution));
    }
    x = x->operand(0);
  }
  return false;
}

}  // namespace

Value* Values::Array(Instruction* x, List<Size> sizes) {
  return arena_.New<Value>(
      Value{.shape = x->shape(), .instruction = x, .sizes = arena_.Copy(sizes).data()});
}

Value* Values::Tuple(List<Value*> elements) {
  Builder& b = sizes_.b();
  Value** kept = arena_.NewArray<Value*>(elements.size());
  Vector<Instruction*> operands(arena_);
  for (int i = 0; i < elements.size() && b.ok(); ++i) {
    kept[i] = elements[i];
    operands.push_back(Materialize(b, *elements[i]));
  }
  Instruction* tuple = b.Tuple(operands);
  return arena_.New<Value>(Value{.shape = tuple->shape(), .instruction = tuple, .elements = kept});
}

Value* Values::ElementOf(Value& tuple, int index) {
  if (tuple.elements == nullptr) tuple.elements = arena_.NewArray<Value*>(tuple.shape.tuple_size());
  if (!sizes_.b().ok()) return nullptr;
  Value*& element = tuple.elements[index];
  if (element == nullptr) element = Array(sizes_.b().Element(tuple.instruction, index), {});
  return sizes_.b().ok() ? element : nullptr;
}

SizeVector Values::SizesOf(Value& array) {
  const Shape shape = array.shape;
  if (array.sizes != nullptr) return List<Size>(array.sizes, shape.rank());
  SizeVector sizes;
  for (int d = 0; d < shape.rank(); ++d) {
    sizes.push_back(shape.is_dynamic_dim(d)
                        ? sizes_.Variable(sizes_.GetSize(array.instruction, d), {0, shape.dim(d)})
                        : sizes_.Int(shape.dim(d)));
  }
  if (shape.dynamic_dims() != 0) array.sizes = arena_.Copy(sizes.list()).data();
  return sizes;
}

Size Values::ContentOf(const Value& array, int64_t i) {
  if (array.contents != nullptr) return array.contents[i];
  const ElementType type = array.shape.type();
  if (!array.is_known() || IsFloat(RealType(type))) return kUnknown;
  return sizes_.Constant(IsInteger(type) ? LoadIndex(type, array.literal().at(i))
                                         : array.literal().GetInteger(i));
}

// The evaluator moves the handles as if they were the elements.
Values::Contents Values::MovedContents(const refinement::Site& site) {
  TempArena temp(arena_);
  Vector<Literal> operands(temp);
  for (int i = 0; i < site.operand_count(); ++i) {
    const Shape shape = site.value(i).shape;
    std::byte* handles = AllocateElements(temp, shape);
    if (handles == nullptr || !operands.push_back({shape, handles})) return {};
    for (int64_t j = 0; j < shape.element_count(); ++j) {
      StoreBits(shape.type(), ContentOf(site.value(i), j), handles + j * ByteWidth(shape.type()));
    }
  }
  const StatusOr<Literal> moved = EvaluateInstruction(*site.op, operands, temp);
  Contents contents;
  for (int64_t i = 0; moved.ok() && i < moved->shape().element_count(); ++i) {
    contents.push_back(static_cast<Size>(moved->GetInteger(i)));
  }
  return contents;
}

void Values::FindContents(const refinement::Site& site, Value& result) {
  const Instruction& op = *site.op;
  if (!IsSmall(op.shape())) return;
  const bool may_replace = !refinement::IsAnnotated(op);
  if (refinement::StandsFor(op, Opcode::kGetDimensionSize)) {
    const Size size = SizesOf(site.value(0))[site.Get(attr::kDimensions)[0]];
    return SetContents(result, {size}, may_replace);
  }
  bool has_sizes = false;
  for (int i = 0; i < site.operand_count(); ++i) {
    if (!IsSmall(op.operand(i)->shape()) || site.value(i).shape != op.operand(i)->shape()) return;
    has_sizes |= site.value(i).contents != nullptr;
  }
  if (!has_sizes) return;
  Contents contents;
  if (OnlyMoves(op) && op.type() != ElementType::kPred) contents = MovedContents(site);
  for (int64_t j = 0; IsElementwise(op.opcode()) && j < op.shape().element_count(); ++j) {
    InlineVector<Size, 3> operands;
    for (int i = 0; i < site.operand_count(); ++i) {
      operands.push_back(ContentOf(site.value(i), op.operand(i)->rank() > 0 ? j : 0));
    }
    contents.push_back(sizes_.Translate(op, operands));
  }
  SetContents(result, contents, may_replace);
}

void Values::SetContents(Value& value, List<Size> contents, bool may_replace) {
  if (std::all_of(contents.begin(), contents.end(), [](Size size) { return size == kUnknown; }))
    return;
  value.contents = arena_.Copy(contents).data();
  if (!may_replace || contents.Contains(kUnknown)) return;
  const ElementType type = value.shape.type();
  if (!std::all_of(contents.begin(), contents.end(),
                   [&](Size size) { return sizes_.IsConstant(size); })) {
    if (value.shape.is_scalar()) {
      value.instruction = sizes_.b().Convert(sizes_.ValueOf(contents[0]), type);
    }
    return;
  }
  std::byte* data = AllocateElements(arena_, value.shape);
  if (data == nullptr) return;
  for (int64_t i = 0; i < contents.size(); ++i) {
    StoreBits(type, sizes_.Most(contents[i]), data + i * ByteWidth(type));
  }
  value = {.shape = value.shape, .data = data};
}

void Values::InheritSizes(Value& value, const Value& model) {
  for (int i = 0; model.elements != nullptr && i < model.shape.tuple_size(); ++i) {
    if (model.elements[i] == nullptr || model.elements[i]->shape.is_static()) continue;
    if (Value* element = ElementOf(value, i)) InheritSizes(*element, *model.elements[i]);
  }
  if (model.sizes == nullptr || value.shape != model.shape) return;
  value.sizes = model.sizes;
  for (int d = 0; d < value.shape.rank(); ++d) {
    if (sizes_.IsBound(value.sizes[d])) continue;
    sizes_.Bind(value.sizes[d], sizes_.GetSize(value.instruction, d));
  }
}

void Values::InheritContents(Value& value, const Value& model) {
  if (model.contents == nullptr || value.instruction == nullptr) return;
  Builder& b = sizes_.b();
  const int count = static_cast<int>(model.shape.element_count());
  for (int i = 0; i < count; ++i) {
    if (sizes_.IsBound(model.contents[i])) continue;
    Instruction* all = b.Reshape(value.instruction, {count});
    sizes_.Bind(model.contents[i], value.shape.is_scalar()
                                       ? value.instruction
                                       : b.Reshape(b.SliceInDim(all, 0, i, i + 1), {}));
  }
  value.contents = model.contents;
}

Value* Values::Masked(Value& value) {
  Instruction* x = value.instruction;
  if (value.shape.is_static() || value.shape.is_tuple() || !IsWorthMasking(x)) return &value;
  const SizeVector sizes = SizesOf(value);
  return Array(sizes_.WithSizes(
                   sizes_.Filled(x, sizes, ~DimMask{0}, sizes_.b().Scalar(x->type(), 0)), sizes),
               sizes);
}

Value* Values::Conform(Value& value, Value& model, Shape declared) {
  if (declared.is_bounded() || value.shape.tuple_size() != model.shape.tuple_size() ||
      value.shape.tuple_size() != declared.tuple_size() ||
      value.shape.rank() != model.shape.rank()) {
    return &value;
  }
  if (declared.is_tuple()) {
    Vector<Value*> elements(arena_);
    for (int i = 0; i < declared.tuple_size(); ++i) {
      Value* element = ElementOf(value, i);
      Value* its_model = ElementOf(model, i);
      if (!sizes_.b().ok()) return nullptr;
      elements.push_back(Conform(*element, *its_model, declared.element(i)));
    }
    return Tuple(elements);
  }
  const SizeVector present = SizesOf(value);
  const SizeVector wanted = SizesOf(model);
  if (present == wanted) return Masked(value);
  for (int d = 0; d < wanted.size(); ++d) sizes_.Meet(present[d], wanted[d]);
  Value* fitted = Array(sizes_.WithSizes(Materialize(sizes_.b(), value), wanted), wanted);
  return sizes_.b().ok() ? Masked(*fitted) : nullptr;
}

}  // namespace picohlo::bounding
