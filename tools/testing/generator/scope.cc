#include "tools/testing/generator/scope.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace picohlo::test::generator {
namespace {

using arrays::Values;

// Larger constants would be mostly a test of the parser's speed.
constexpr int64_t kMaxConstantElements = 100;
constexpr int64_t kMaxInnerElements = 40;

bool IsOf(Kinds kinds, ElementType type) {
  return (kinds & static_cast<Kinds>(Info(type).kind)) != 0;
}

bool HasNoZero(ElementType type) { return Info(type).encoding == FloatEncoding::kPowerOfTwo; }

}  // namespace

int64_t Volume(Dims dims) {
  int64_t volume = 1;
  for (const int64_t size : dims) volume *= std::max<int64_t>(size, 1);
  return volume;
}

ElementType Scope::AnyType(Kinds kinds) {
  using enum ElementType;
  if (IsOf(kinds, draft.usual_type) && !random.OneIn(3)) return draft.usual_type;
  while (true) {
    const ElementType type =
        random.OneIn(2) ? random.Choose({kF32, kF32, kS32, kPred, kU32, kS8, kBf16, kF16, kF64})
                        : static_cast<ElementType>(random.Between(0, kElementTypeCount - 1));
    if (IsOf(kinds, type)) return type;
  }
}

int64_t Scope::AnySize(int64_t most) {
  if (random.OneIn(40)) return 0;
  if (random.OneIn(2)) return std::min(random.Between(1, 5), most);
  int64_t size = int64_t{4} << random.Between(0, 10);
  while (size > 4 && size >= most) size >>= random.Between(1, 2);
  return std::min(size + random.Between(-1, 1), most);
}

DimVector Scope::AnyDims(int min_rank, int max_rank) {
  if (freedom == Freedom::kScalars) return {};
  const int rank = static_cast<int>(random.Between(min_rank, std::max(min_rank, max_rank)));
  DimVector dims = DimVector::Filled(rank, 1);
  int64_t room = max_elements;
  for (const int64_t d : Permutation(rank)) {
    dims[d] = AnySize(room);
    room /= std::max<int64_t>(dims[d], 1);
  }
  return dims;
}

DimVector Scope::Permutation(int size) {
  DimVector order = Sequence(size);
  for (int i = 1; i < size; ++i) std::swap(order[i], order[random.Between(0, i)]);
  return order;
}

DimVector Scope::Subset(int rank) {
  DimVector subset;
  for (int d = 0; d < rank; ++d) {
    if (random.OneIn(2)) subset.push_back(d);
  }
  return subset;
}

Instruction* Scope::Recent(FunctionRef<bool(const Instruction*)> suits) {
  Instruction* found = nullptr;
  for (auto value = values_.rbegin(); value != values_.rend(); ++value) {
    if (!suits(*value)) continue;
    found = *value;
    if (random.OneIn(2)) break;
  }
  return found;
}

Instruction* Scope::Any(Kinds kinds, int min_rank) {
  Instruction* x = Recent([&](const Instruction* value) {
    return value->rank() >= min_rank && (IsOf(kinds, value->type()) || random.OneIn(4));
  });
  if (x == nullptr || random.OneIn(8)) {
    const ElementType type = AnyType(kinds);
    return Get(type, AnyDims(min_rank));
  }
  return IsOf(kinds, x->type()) ? x : Convert(x, AnyType(kinds));
}

Instruction* Scope::Find(ElementType type, Dims dims, bool small) {
  if (freedom != Freedom::kScalars && random.OneIn(4)) return View(type, dims, small);
  // Only the entry makes results of what is left unused.
  Instruction* x = Recent([&](const Instruction* value) {
    return depth > 0 && !value->has_uses() && !value->dims().Contains(0) && !random.OneIn(3);
  });
  if (x == nullptr) {
    x = Recent([&](const Instruction* value) {
      return value->dims() == dims && (value->type() == type || random.OneIn(3));
    });
  }
  if (x == nullptr && freedom != Freedom::kScalars && (depth > 0 || random.OneIn(3))) {
    x = Recent([](const Instruction* value) { return value->shape().element_count() > 0; });
  }
  if (x == nullptr || random.OneIn(6)) return Source(type, dims, small);
  x = Convert(Refit(x, dims), type);
  return small ? MakeSmall(x) : x;
}

// What kernels read through strides.
Instruction* Scope::View(ElementType type, Dims dims, bool small) {
  switch (random.Between(0, 6)) {
    case 0: {
      const DimVector order = Permutation(dims.size());
      DimVector before = dims;
      for (int d = 0; d < dims.size(); ++d) before[order[d]] = dims[d];
      return b.Transpose(Find(type, before, small), order);
    }
    case 1:
      return SliceView(type, dims, small);
    case 2:
      return PadView(type, dims, small);
    case 3: {
      const ElementType narrow = random.Choose({ElementType::kS8, ElementType::kBf16});
      Instruction* x = Convert(Find(narrow, dims, small), type);
      return small ? MakeSmall(x) : x;
    }
    case 4:
      return b.Op(Opcode::kReverse, {Find(type, dims, small)},
                  {attr::kDimensions(Subset(dims.size()))});
    default: {
      const DimVector mapping = Subset(dims.size());
      return b.Broadcast(Find(type, Pick(dims, mapping), small), dims, mapping);
    }
  }
}

Instruction* Scope::SliceView(ElementType type, Dims dims, bool small) {
  DimVector before;
  PerDim<SliceDim> ranges;
  for (const int64_t size : dims) {
    const bool whole = random.OneIn(2) || Volume(dims) > 4 * max_elements;
    const int64_t start = whole ? 0 : random.Between(0, 2);
    const int64_t stride = whole || !random.OneIn(3) ? 1 : 2;
    ranges.push_back({start, start + size * stride, stride});
    before.push_back(ranges.back().limit + (whole ? 0 : random.Between(0, 1)));
  }
  return b.Slice(Find(type, before, small), ranges);
}

// Zeros along one dimension, which a window's own padding may take over.
Instruction* Scope::PadView(ElementType type, Dims dims, bool small) {
  if (dims.empty()) return Find(type, dims, small);
  const int64_t d = random.Between(0, dims.size() - 1);
  PerDim<PadDim> padding = PerDim<PadDim>::Filled(dims.size(), {});
  DimVector before = dims;
  before[d] = random.Between(std::max<int64_t>(dims[d] - 3, 0), dims[d] + 1);
  padding[d].interior = before[d] > 1 && 2 * before[d] < dims[d] + 3 && random.OneIn(2) ? 1 : 0;
  padding[d].low = random.Between(-1, 2);
  padding[d].high = dims[d] - padding[d].low - before[d] - (before[d] - 1) * padding[d].interior;
  Instruction* zero = b.Scalar(type, 0);
  draft.small.push_back(zero);
  return b.Pad(Find(type, before, small), zero, padding);
}

// Repeats and cuts the elements of an array to fill `dims`.
Instruction* Scope::Refit(Instruction* x, Dims dims) {
  const int64_t have = x->shape().element_count();
  const int64_t want = Product(dims);
  if (have == want) return b.Reshape(x, dims);
  const int64_t copies = std::max<int64_t>(CeilDiv(want, have), 1);
  x = b.Reshape(x, {have});
  if (copies > 1) x = b.Reshape(b.Broadcast(x, {copies, have}, {1}), {copies * have});
  const int64_t start = random.Between(0, copies * have - want);
  return b.Reshape(b.SliceInDim(x, 0, start, start + want), dims);
}

Instruction* Scope::Source(ElementType type, Dims dims, bool small) {
  if (freedom == Freedom::kEntry && !random.OneIn(5)) {
    const Shape shape = b.ArrayShape(type, dims);
    Instruction* input =
        random.OneIn(20) ? b.Element(Parameter(b.TupleShape({shape, shape})), 1) : Parameter(shape);
    if (draft.inputs == Values::kSmallIntegers) draft.small.push_back(input);
    return small ? MakeSmall(input) : input;
  }
  const Values values = small || random.OneIn(2) ? Values::kSmallIntegers : Values::kAwkward;
  if (Product(dims) <= kMaxConstantElements) return Constant(type, dims, values);
  return Refit(Constant(type, {random.Between(1, 13)}, values), dims);
}

Instruction* Scope::Constant(ElementType type, Dims dims, Values values) {
  const Shape shape = b.ArrayShape(type, dims);
  std::byte* elements = AllocateElements(b.arena(), shape);
  if (elements != nullptr && b.ok()) arrays::FillSeeded(shape, values, random, elements);
  Instruction* constant = b.Constant({shape, elements});
  if (values == Values::kSmallIntegers) draft.small.push_back(constant);
  return constant;
}

bool Scope::IsSmall(const Instruction* x) const {
  if (HasNoZero(x->type())) return false;
  if (x->type() == ElementType::kPred || std::ranges::count(draft.small, x) > 0) return true;
  switch (x->opcode()) {
    case Opcode::kConvert:
      return !IsUnsigned(x->type()) && IsSmall(x->operand(0));
    case Opcode::kBroadcast:
    case Opcode::kComplex:
    case Opcode::kConcatenate:
    case Opcode::kMaximum:
    case Opcode::kPad:
    case Opcode::kReshape:
    case Opcode::kReverse:
    case Opcode::kSlice:
    case Opcode::kTranspose:
      return std::ranges::all_of(x->operands(), [this](auto* operand) { return IsSmall(operand); });
    default:
      return false;
  }
}

Instruction* Scope::MakeSmall(Instruction* x) {
  if (!b.ok() || IsSmall(x)) return x;
  if (IsComplex(x->type())) {
    return b.Op(Opcode::kComplex,
                {MakeSmall(b.Op(Opcode::kReal, {x})), MakeSmall(b.Op(Opcode::kImag, {x}))});
  }
  Instruction* whole = b.Convert(x, IsUnsigned(x->type()) ? ElementType::kU32 : ElementType::kS32);
  Instruction* small = b.Convert(b.Rem(whole, b.Splat(whole->shape(), kSmall + 1)), x->type());
  draft.small.push_back(small);
  return small;
}

Instruction* Scope::Indices(ElementType type, Dims dims, int64_t size) {
  if (random.OneIn(4)) return Get(type, dims);
  if (random.OneIn(3) && Product(dims) <= kMaxConstantElements) {
    std::vector<int64_t> values(Product(dims));
    for (int64_t& value : values) value = random.Between(random.OneIn(4) ? -2 : 0, size);
    return b.Reshape(b.Integers(type, values), dims);
  }
  Instruction* x = Get(ElementType::kU32, dims);
  x = b.Mul(x, b.Splat(x->shape(), 7));
  return b.Convert(b.Rem(x, b.Splat(x->shape(), static_cast<double>(size + 1))), type);
}

Instruction* Scope::WithKnownNans(Instruction* x) {
  if (IsComplex(x->type()) && !IsSmall(x)) {
    return b.Op(Opcode::kComplex,
                {WithKnownNans(b.Op(Opcode::kReal, {x})), WithKnownNans(b.Op(Opcode::kImag, {x}))});
  }
  const bool is_input = freedom == Freedom::kEntry && x->Is(Opcode::kParameter);
  if (!IsFloat(x->type()) || is_input || IsSmall(x)) return x;
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  Instruction* nan = b.Splat(x->shape(), random.OneIn(2) ? kNan : -kNan);
  return b.Select(b.Compare(x, Comparison::kNe, x), nan, x);
}

Instruction* Scope::Convert(Instruction* x, ElementType type) {
  if (x->type() == type) return x;
  // In a type with no NaN, the sign of one becomes the sign of a zero.
  return b.Convert(Info(type).encoding == FloatEncoding::kFiniteOnly ? WithKnownNans(x) : x, type);
}

void Scope::Keep(Instruction* value) {
  const Shape shape = value->shape();
  if (shape.is_array() && Volume(shape.dims()) <= 8 * max_elements && shape.rank() <= 6) {
    values_.push_back(value);
  }
  for (int i = 0; i < shape.tuple_size(); ++i) {
    if (!random.OneIn(6)) Keep(b.Op(Opcode::kGetTupleElement, {value}, {attr::kIndex(i)}));
  }
}

Computation* Scope::Callee(Freedom most, FunctionRef<Instruction*(Scope&)> body) {
  return b.Callee({}, [&](Builder& inner) {
    // What is applied to each element must be cheap.
    const int64_t limit = most == Freedom::kEffects ? kMaxInnerElements : 3;
    Scope scope(draft, inner, std::min(most, freedom), std::min(limit, max_elements), depth + 1);
    return body(scope);
  });
}

Instruction* Scope::Parameter(Shape shape) {
  Instruction* parameter = b.Parameter(b.computation()->parameter_count(), shape);
  Keep(parameter);
  return parameter;
}

Instruction*& Scope::token() {
  if (token_ == nullptr) token_ = b.Op(Opcode::kAfterAll, {});
  return token_;
}

}  // namespace picohlo::test::generator
