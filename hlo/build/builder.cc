#include "hlo/build/builder.h"

#include "hlo/shapes/shape_inference.h"

namespace picohlo {
namespace {

// One start more than any rank is enough for the shape rule to refuse them.
List<Instruction*> AtMostOneTooMany(List<Instruction*> starts) {
  return starts.size() > kMaxRank ? starts.first(kMaxRank + 1) : starts;
}

}  // namespace

Builder Builder::Before(Instruction* instruction) {
  Builder builder(instruction->parent());
  builder.before_ = instruction;
  return builder;
}

void Builder::Update(Status status) {
  if (status_.ok()) status_ = status;
}

Status Builder::Fail(StatusCode code, List<Piece> pieces) {
  if (status_.ok()) status_ = arena().Fail(code, pieces);
  return status_;
}

Status Builder::Replace(Instruction* old, Instruction* value) {
  if (value == poison()) Update(Internal(*this, "the poison of another builder was used"));
  if (ok()) old->ReplaceAllUsesWith(value);
  return status();
}

Status Builder::SetRoot(Instruction* root) {
  if (root == poison()) Update(Internal(*this, "the poison of another builder was used"));
  if (ok()) computation_->set_root(root);
  return status();
}

Instruction* Builder::Op(Opcode opcode, List<Instruction*> operands, List<Attribute> attributes,
                         List<Computation*> callees) {
  return Op(Shape(), opcode, operands, attributes, callees);
}

Instruction* Builder::Op(Shape shape, Opcode opcode, List<Instruction*> operands,
                         List<Attribute> attributes, List<Computation*> callees) {
  for (const Instruction* operand : operands) {
    if (operand == nullptr || operand->parent() != computation_) {
      Update(InvalidArgument(*this, opcode, ": an operand is not of this computation"));
    }
  }
  if (callees.Contains(nullptr)) Update(InvalidArgument(*this, opcode, ": a callee is null"));
  if (!ok()) return poison();

  const StatusOr<Instruction*> added =
      computation_->Add({opcode, shape, operands, attributes, callees}, before_);
  Update(added.status());
  if (!added.ok()) return poison();
  Instruction* instruction = *added;
  if (before_ != nullptr) {
    instruction->set_source(before_->source());
    instruction->set_line(before_->line());
  }
  const StatusOr<Shape> inferred = InferShape(*instruction, arena());
  if (!inferred.ok()) {
    Update(Prefixed(*this, inferred.status(), *instruction, ": "));
    computation_->Remove(instruction);
    return poison();
  }
  instruction->set_shape(*inferred);
  return instruction;
}

Instruction* Builder::Like(const Instruction* model, List<Instruction*> operands, Shape shape) {
  return Op(shape.valid() ? shape : model->shape(), model->opcode(), operands, model->attributes(),
            model->callees());
}

Shape Builder::ArrayShape(ElementType type, Dims dims, DimMask dynamic) {
  if (!ok()) return {};
  const StatusOr<Shape> shape = Shape::Array(arena(), type, dims, dynamic);
  Update(shape.status());
  return *shape;
}

Shape Builder::TupleShape(List<Shape> elements) {
  if (!ok()) return {};
  const StatusOr<Shape> shape = Shape::Tuple(arena(), elements);
  Update(shape.status());
  return *shape;
}

Computation* Builder::Callee(std::string_view name, FunctionRef<Instruction*(Builder&)> body) {
  if (!ok()) return nullptr;
  const StatusOr<Computation*> callee = computation_->module().AddComputation(name, computation_);
  if (!callee.ok()) return nullptr;  // The arena is exhausted, which status() reports.
  Builder inner(*callee);
  Update(inner.SetRoot(body(inner)));
  return ok() ? *callee : nullptr;
}

Computation* Builder::Reducer(Opcode opcode, ElementType type) {
  return Callee(Name(opcode), [&](Builder& b) {
    const Shape scalar = Shape::Scalar(type);
    return b.Op(opcode, {b.Parameter(0, scalar), b.Parameter(1, scalar)});
  });
}

Instruction* Builder::Parameter(int64_t number, Shape shape, std::string_view name) {
  Instruction* parameter = Op(shape, Opcode::kParameter, {}, {attr::kParameterNumber(number)});
  if (ok()) parameter->set_name(name);
  return parameter;
}

Instruction* Builder::Constant(Literal literal) {
  return Op(literal.shape(), Opcode::kConstant, {}, {attr::kLiteral(&literal)});
}

Instruction* Builder::Scalar(ElementType type, double value) {
  std::byte* element = ok() ? AllocateElements(arena(), Shape::Scalar(type)) : nullptr;
  if (element != nullptr && ByteWidth(type) > 0) StoreDouble(type, value, element);
  return Constant({Shape::Scalar(type), element});
}

Instruction* Builder::ScalarFromBits(ElementType type, uint64_t bits) {
  std::byte* element = ok() ? AllocateElements(arena(), Shape::Scalar(type)) : nullptr;
  if (element != nullptr && ByteWidth(type) > 0) StoreBits(type, bits, element);
  return Constant({Shape::Scalar(type), element});
}

Instruction* Builder::Integers(ElementType type, List<int64_t> values) {
  const Shape shape = ArrayShape(type, {values.size()});
  std::byte* elements = ok() ? AllocateElements(arena(), shape) : nullptr;
  for (int64_t i = 0; elements != nullptr && i < values.size(); ++i) {
    StoreBits(type, values[i], elements + i * ByteWidth(type));
  }
  return Constant({shape, elements});
}

Instruction* Builder::Splat(Shape shape, double value) {
  return Broadcast(Scalar(shape.type(), value), shape.dims());
}

Instruction* Builder::Iota(Shape shape, int64_t dimension) {
  return Op(shape, Opcode::kIota, {}, {attr::kIotaDimension(dimension)});
}

Instruction* Builder::Compare(Instruction* a, Comparison direction, Instruction* b) {
  return Op(Opcode::kCompare, {a, b}, {attr::kDirection(direction)});
}

Instruction* Builder::Select(Instruction* predicate, Instruction* on_true, Instruction* on_false) {
  return Op(Opcode::kSelect, {predicate, on_true, on_false});
}

Instruction* Builder::Convert(Instruction* x, ElementType type) {
  return x->type() == type ? x : Op(Shape::Scalar(type), Opcode::kConvert, {x});
}

Instruction* Builder::Reshape(Instruction* x, Dims dims) {
  return x->dims() == dims ? x : Op(ArrayShape(x->type(), dims), Opcode::kReshape, {x});
}

Instruction* Builder::Transpose(Instruction* x, Dims permutation) {
  if (permutation == Sequence(x->rank())) return x;
  return Op(Opcode::kTranspose, {x}, {attr::kDimensions(permutation)});
}

Instruction* Builder::Broadcast(Instruction* x, Dims dims, Dims mapping) {
  if (x->dims() == dims && mapping == Sequence(x->rank())) return x;
  return Op(ArrayShape(x->type(), dims), Opcode::kBroadcast, {x}, {attr::kDimensions(mapping)});
}

Instruction* Builder::Slice(Instruction* x, List<SliceDim> ranges) {
  return Op(Opcode::kSlice, {x}, {attr::kSlice(ranges)});
}

Instruction* Builder::SliceInDim(Instruction* x, int64_t dimension, int64_t start, int64_t limit) {
  PerDim<SliceDim> ranges;
  for (int i = 0; i < x->rank(); ++i) {
    ranges.push_back(i == dimension ? SliceDim{start, limit} : SliceDim{0, x->dims()[i]});
  }
  return Slice(x, ranges);
}

Instruction* Builder::DynamicSlice(Instruction* x, List<Instruction*> starts, Dims sizes) {
  InlineVector<Instruction*, kMaxRank + 2> operands = {x};
  operands.append(AtMostOneTooMany(starts));
  return Op(Opcode::kDynamicSlice, operands, {attr::kDynamicSliceSizes(sizes)});
}

Instruction* Builder::DynamicUpdateSlice(Instruction* x, Instruction* update,
                                         List<Instruction*> starts) {
  InlineVector<Instruction*, kMaxRank + 3> operands = {x, update};
  operands.append(AtMostOneTooMany(starts));
  return Op(Opcode::kDynamicUpdateSlice, operands);
}

Instruction* Builder::Concatenate(List<Instruction*> parts, int64_t dimension) {
  return Op(Opcode::kConcatenate, parts, {attr::kDimensions({dimension})});
}

Instruction* Builder::Pad(Instruction* x, Instruction* value, List<PadDim> padding) {
  return Op(Opcode::kPad, {x, value}, {attr::kPadding(padding)});
}

Instruction* Builder::Reduce(Instruction* x, Instruction* init, Dims dimensions, Opcode reducer) {
  return Op(Opcode::kReduce, {x, init}, {attr::kDimensions(dimensions)},
            {Reducer(reducer, x->type())});
}

Instruction* Builder::Element(Instruction* tuple, int64_t index) {
  if (tuple->Is(Opcode::kTuple) && index >= 0 && index < tuple->operand_count()) {
    return tuple->operand(index);
  }
  return Op(Opcode::kGetTupleElement, {tuple}, {attr::kIndex(index)});
}

}  // namespace picohlo
