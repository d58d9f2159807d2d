#include "passes/dynamic/support/size_builder.h"

#include <algorithm>

#include "hlo/dynamic/size_calls.h"

namespace picohlo::dynamic {
namespace {

uint64_t HashOf(Opcode opcode, const Instruction* a, const Instruction* b) {
  const uint64_t hash = HashCombine(static_cast<uint64_t>(opcode), KnownSize(a).value_or(a->id()));
  return HashCombine(hash, KnownSize(b).value_or(b->id()));
}

// As s32 arithmetic does it. No divisor is 0.
int32_t Fold(Opcode opcode, int64_t a, int64_t b) {
  switch (opcode) {
    case Opcode::kAdd:
      return static_cast<int32_t>(a + b);
    case Opcode::kSubtract:
      return static_cast<int32_t>(a - b);
    case Opcode::kMultiply:
      return static_cast<int32_t>(a * b);
    case Opcode::kDivide:
      return static_cast<int32_t>(a / b);
    case Opcode::kRemainder:
      return static_cast<int32_t>(a % b);
    default:
      return static_cast<int32_t>((a < b) == (opcode == Opcode::kMinimum) ? a : b);
  }
}

}  // namespace

std::optional<int64_t> KnownSize(const Instruction* size) {
  if (!size->Is(Opcode::kConstant) || !size->shape().is_scalar() || !IsInteger(size->type()) ||
      size->Get(attr::kWeightIndex) >= 0) {
    return std::nullopt;
  }
  return LoadIndex(size->type(), size->literal().data());
}

Instruction* SizeMemo::Find(Opcode opcode, const Instruction* a, const Instruction* b) const {
  const Entry* found = entries_.Find(HashOf(opcode, a, b), [&](const Entry& entry) {
    return entry.opcode == opcode && SameSize(entry.a, a) && SameSize(entry.b, b);
  });
  return found != nullptr ? found->result : nullptr;
}

void SizeMemo::Add(Opcode opcode, const Instruction* a, const Instruction* b, Instruction* result) {
  if ((KnownSize(a) && KnownSize(b)) || Find(opcode, a, b) != nullptr) return;
  entries_.Insert(HashOf(opcode, a, b), {opcode, a, b, result});
}

void SizeBuilder::CheckFits(int64_t value) {
  if (value < INT32_MIN || value > INT32_MAX) {
    Update(Unimplemented(*this, "dynamic sizes are s32, which cannot hold ", value));
  }
}

Instruction* SizeBuilder::Int(int64_t value) {
  CheckFits(value);
  return ScalarFromBits(ElementType::kS32, value);
}

Instruction* SizeBuilder::Calc(Opcode opcode, Instruction* a, Instruction* b) {
  const std::optional<int64_t> left = KnownSize(a);
  const std::optional<int64_t> right = KnownSize(b);
  const bool adds = opcode == Opcode::kAdd || opcode == Opcode::kSubtract;
  const bool divides = opcode == Opcode::kDivide || opcode == Opcode::kRemainder;
  if (left && right && (*right != 0 || !divides)) return Int(Fold(opcode, *left, *right));
  if (left && Info(opcode).Has(OpInfo::kCommutative)) return Calc(opcode, b, a);
  if (right == 0 && adds) return a;
  if (right == 1 && (opcode == Opcode::kMultiply || opcode == Opcode::kDivide)) return a;
  if (right == 1 && opcode == Opcode::kRemainder) return Int(0);
  if (right && opcode == Opcode::kAdd && a->Is(Opcode::kAdd)) {
    if (const std::optional<int64_t> k = KnownSize(a->operand(1)); k == -*right) {
      return a->operand(0);
    }
  }
  Instruction* result = memo_ != nullptr ? memo_->Find(opcode, a, b) : nullptr;
  if (result != nullptr) return result;
  result = Op(opcode, {a, b});
  if (memo_ != nullptr && ok()) memo_->Add(opcode, a, b, result);
  return result;
}

Instruction* SizeBuilder::Count(Dims bounds, const Sizes& sizes, Dims dimensions) {
  CheckFits(Product(Pick(bounds, dimensions)));
  Instruction* count = Int(1);
  int64_t factor = 1;
  for (const int64_t d : dimensions) {
    if (sizes[d] == nullptr) {
      factor *= bounds[d];
    } else {
      count = Calc(Opcode::kMultiply, count, sizes[d]);
    }
  }
  return Times(count, factor);
}

Instruction* SizeBuilder::WithSize(Instruction* x, int64_t dimension, Instruction* size) {
  return Op(Opcode::kSetDimensionSize, {x, size}, {attr::kDimensions({dimension})});
}

Instruction* SizeBuilder::Positions(Dims dims, int64_t dimension) {
  return Iota(ArrayShape(ElementType::kS32, dims), dimension);
}

Instruction* SizeBuilder::Within(Dims dims, const Sizes& sizes) {
  Instruction* within = nullptr;
  for (int d = 0; d < dims.size(); ++d) {
    if (sizes[d] == nullptr || KnownSize(sizes[d]) == dims[d]) continue;
    // Compared once for each position, not once for each element.
    Instruction* positions = Positions({dims[d]}, 0);
    Instruction* line = Compare(positions, Comparison::kLt, Broadcast(sizes[d], {dims[d]}));
    Instruction* whole = Broadcast(line, dims, {d});
    within = within != nullptr ? And(within, whole) : whole;
  }
  return within;
}

Instruction* SizeBuilder::Mask(Instruction* x, const Sizes& sizes, Instruction* fill) {
  Instruction* within = Within(x->dims(), sizes);
  return within != nullptr ? Select(within, x, Broadcast(fill, x->dims())) : x;
}

Instruction* SizeBuilder::MaskWithZero(Instruction* x, const Sizes& sizes) {
  return sizes.dynamic_dims() != 0 ? Mask(x, sizes, Scalar(x->type(), 0)) : x;
}

Instruction* SizeBuilder::Shift(Instruction* x, int64_t dimension, PadDim padding,
                                Instruction* fill, Instruction* start, int64_t length) {
  if (!ok()) return x;
  auto paddings = PerDim<PadDim>::Filled(x->rank(), {});
  auto starts = PerDim<Instruction*>::Filled(x->rank(), Int(0));
  DimVector lengths = x->dims();
  paddings[dimension] = padding;
  starts[dimension] = start;
  lengths[dimension] = length;
  return DynamicSlice(Pad(x, fill, paddings), starts, lengths);
}

Instruction* SizeBuilder::Signed(Instruction* indices) {
  const ElementType type = indices->type();
  if (type == ElementType::kS32 || BitWidth(type) < 32) return Convert(indices, ElementType::kS32);
  if (type == ElementType::kU64) {
    indices = Min(indices, Broadcast(ScalarFromBits(type, INT64_MAX), indices->dims()));
  }
  return Convert(indices, ElementType::kS64);
}

Instruction* SizeBuilder::PadToStatic(Instruction* x) {
  PerDim<Shape> results = {x->shape().WithDynamicDims(0)};
  for (const int64_t bound : x->dims()) {
    CheckFits(bound);
    results.push_back(kSizeShape);
  }
  return Op(TupleShape(results), Opcode::kCustomCall, {x}, {attr::kCustomCallTarget(kPadToStatic)});
}

void SizeBuilder::Assert(Instruction* holds, List<Instruction*> numbers,
                         FunctionRef<void(TextWriter&)> message) {
  TempArena temp(arena());
  char* text = temp.AllocateArray<char>(kMessageBytes + 2);
  Vector<Instruction*> operands(temp);
  if (!operands.push_back(holds) || !operands.append(numbers)) return;
  TextWriter out(text + 1, kMessageBytes);
  message(out);
  // A backend_config is kept as it is written: between quotes.
  const size_t end = 1 + out.text().size();
  std::replace_if(
      text + 1, text + end, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  text[0] = text[end] = '"';
  Op(Shape::Token(), Opcode::kCustomCall, operands,
     {attr::kCustomCallTarget(kAssertSizes), attr::kHasSideEffect(true),
      attr::kBackendConfig({text, end + 1})});
}

}  // namespace picohlo::dynamic
