#include "passes/bounding/constraints.h"

#include "hlo/unrefined/decoding.h"
#include "passes/refinement/site.h"

namespace picohlo::bounding {
namespace {

// Past these a module's assertions are only checked, and tell nothing more of the bounds.
constexpr int64_t kMaxReads = 1 << 16;
constexpr int64_t kMaxWork = 1 << 24;
constexpr int kMaxRounds = 8;

bool IsAssertion(const Instruction& op) { return unrefined::NameOf(op) == unrefined::kAssertion; }

bool IsEquality(const Instruction& op) {
  return op.Is(Opcode::kCompare) && op.Get(attr::kDirection) == Comparison::kEq;
}

bool IsAsserted(const Instruction& op) {
  const Instruction* user = op.sole_user();
  return user != nullptr && IsAssertion(*user) && user->operand(0) == &op;
}

}  // namespace

Constraints::Constraints(const Module& module, Arena& arena)
    : entry_(*module.entry()),
      arena_(arena),
      slots_(arena.NewArray<Slot>(module.id_limit())),
      dimensions_(arena),
      steps_(arena),
      facts_(arena) {}

Size Constraints::Append(const Step& step) {
  return steps_.push_back(step) ? steps_.size() - 1 : kUnknown;
}

Size Constraints::Constant(int64_t value) {
  const Interval range = {value, value};
  return range.fits_s32() ? Append({.range = range}) : kUnknown;
}

Size Constraints::Apply(SizeOp op, Size x, Size y, Size z) {
  const Step step = {op, Place(x), Place(y), Place(z)};
  return std::min({step.x, step.y, step.z}) == kUnknown ? kUnknown : Append(step);
}

// A dimension gets its step when it is first used, so that a definition comes before it.
Size Constraints::Place(Size x, Size definition) {
  if (x > kUnplaced) return x;
  Dimension& dimension = dimensions_[kUnplaced - x];
  if (dimension.step == kUnknown) {
    dimension.step = Append({.dimension = kUnplaced - x});
    dimension.definition = definition;
  }
  return dimension.step;
}

void Constraints::SetValue(const Instruction& parameter, int64_t value) {
  At(parameter).value = Constant(value);
}

Size Constraints::ReadDimension(const Instruction& op) {
  TempArena temp(arena_);
  Vector<Attribute> attributes(temp);
  Vector<int64_t> numbers(temp);
  if (op.operand_count() != 1 || !unrefined::DecodeAttributes(op, attributes, numbers).ok() ||
      numbers.size() != 1) {
    return kUnknown;
  }
  const Instruction* x = op.operand(0);
  if (numbers[0] >= 0 && numbers[0] < x->rank() && !x->shape().is_dynamic_dim(numbers[0])) {
    return Constant(x->shape().dim(numbers[0]));
  }
  for (int i = At(*x).first_dimension;
       i >= 0 && i < dimensions_.size() && dimensions_[i].parameter == x; ++i) {
    if (dimensions_[i].index == numbers[0]) return kUnplaced - i;
  }
  return kUnknown;
}

Size Constraints::ReadScalar(const Instruction& op) {
  if (op.Is(Opcode::kConstant)) {
    const bool is_known = op.Get(attr::kWeightIndex) < 0 && op.literal().data() != nullptr;
    return is_known ? Constant(op.literal().GetInteger()) : kUnknown;
  }
  if (unrefined::NameOf(op) == Name(Opcode::kGetDimensionSize)) return ReadDimension(op);
  if (op.Is(Opcode::kGetTupleElement)) {
    const List<Size> elements = At(*op.operand(0)).elements;
    return elements.empty() ? kUnknown : elements[op.Get(attr::kIndex)];
  }
  if (!IsElementwise(op.opcode())) return kUnknown;
  InlineVector<Size, 3> operands;
  for (const Instruction* operand : op.operands()) operands.push_back(At(*operand).value);
  if (IsEquality(op) && IsAsserted(op) && op.parent() == &entry_) {
    Place(operands[0], Place(operands[1]));
  }
  return Translate(op, operands);
}

void Constraints::ReadTuple(const Instruction& op) {
  Size* elements = arena_.NewArray<Size>(op.operand_count());
  if (elements == nullptr) return;
  for (int i = 0; i < op.operand_count(); ++i) elements[i] = At(*op.operand(i)).value;
  At(op).elements = {elements, op.operand_count()};
}

// JAX divides by calling a function.
void Constraints::ReadCall(const Instruction& call) {
  const Computation& callee = *call.callee();
  for (int i = 0; i < call.operand_count(); ++i) {
    if (At(*call.operand(i)).value == kUnknown) return;
    At(*callee.parameter(i)) = At(*call.operand(i));
  }
  Read(callee);
  if (work_ <= kMaxReads) At(call) = At(*callee.root());
}

void Constraints::ReadAssertion(const Instruction& assertion) {
  if (assertion.operand_count() == 0 || assertion.operand(0)->type() != ElementType::kPred) return;
  ReadTuple(assertion);
  Vector<Size> operands(arena_);
  for (const Size operand : At(assertion).elements) operands.push_back(Place(operand));
  if (!operands.list().Contains(kUnknown)) facts_.push_back({&assertion, operands});
  At(assertion) = {};
}

void Constraints::Read(const Computation& computation) {
  for (const Instruction* op : computation.instructions()) {
    if (op->Is(Opcode::kParameter)) continue;
    work_ += 1 + op->operand_count();
    if (work_ > kMaxReads) return;
    At(*op) = {};
    if (op->Is(Opcode::kCall)) {
      ReadCall(*op);
    } else if (op->Is(Opcode::kTuple)) {
      ReadTuple(*op);
    } else if (IsAssertion(*op)) {
      if (&computation == &entry_) ReadAssertion(*op);
    } else if (op->shape().is_scalar() && CanHoldSizes(op->type())) {
      At(*op).value = ReadScalar(*op);
    }
  }
}

// Sets the range of each step. False only if no sizes within the ranges pass the assertions.
bool Constraints::MayHold(bool only_equalities) {
  work_ += steps_.size();
  bool may_hold = true;
  for (Step& step : steps_) {
    if (step.x != kUnknown) {
      step.range =
          RangeOf(step.op, steps_[step.x].range, steps_[step.y].range, steps_[step.z].range);
    } else if (step.dimension >= 0) {
      const Dimension& dimension = dimensions_[step.dimension];
      step.range = dimension.range;
      if (dimension.definition == kUnknown) continue;
      const Interval both = step.range.Within(steps_[dimension.definition].range);
      may_hold &= both.least <= both.most;
      if (both.least <= both.most) step.range = both;
    }
  }
  for (const Fact& fact : facts_) {
    if (only_equalities && !IsEquality(*fact.assertion->operand(0))) continue;
    may_hold &= steps_[fact.operands[0]].range.most != 0;
  }
  return may_hold;
}

// Finds by bisection the longest end of the range in which the assertions cannot hold, and drops
// it.
bool Constraints::NarrowEnd(Dimension& dimension, bool upper, bool only_equalities) {
  const Interval whole = dimension.range;
  const auto may_hold_from = [&](int64_t size) {
    dimension.range = upper ? Interval{size, whole.most} : Interval{whole.least, size};
    const bool may_hold = work_ > kMaxWork || MayHold(only_equalities);
    dimension.range = whole;
    return may_hold;
  };
  const int64_t top = std::min<int64_t>(whole.most, int64_t{INT32_MAX} + 1);
  int64_t refused = upper ? top : whole.least;
  int64_t kept = upper ? whole.least : top;
  if (may_hold_from(refused)) return false;
  while (kept + 1 != refused && refused + 1 != kept && kept != refused) {
    const int64_t middle = (kept + refused) / 2;
    (may_hold_from(middle) ? kept : refused) = middle;
  }
  (upper ? dimension.range.most : dimension.range.least) = kept;
  return true;
}

void Constraints::Narrow(bool only_equalities) {
  bool changed = true;
  for (int round = 0; round < kMaxRounds && changed; ++round) {
    changed = false;
    for (Dimension& dimension : dimensions_) {
      if (dimension.definition != kUnknown || dimension.range.is_point()) continue;
      for (const bool upper : {true, false}) {
        if (work_ > kMaxWork || !MayHold(only_equalities)) return;
        changed |= NarrowEnd(dimension, upper, only_equalities);
      }
    }
  }
}

void Constraints::Solve() {
  for (int i = dimensions_.size() - 1; i >= 0; --i) {
    At(*dimensions_[i].parameter).first_dimension = i;
    if (dimensions_[i].mark >= 0) dimensions_[i].range.most = dimensions_[i].mark;
  }
  Read(entry_);
  for (int i = 0; i < dimensions_.size(); ++i) Place(kUnplaced - i);
  if (arena_.exhausted()) return;

  Narrow(true);
  for (Dimension& dimension : dimensions_) {
    if (dimension.definition == kUnknown && dimension.given >= 0 && !dimension.range.fits_s32()) {
      dimension.range = {dimension.given, dimension.given};
    }
  }
  // A given size that contradicts the others is kept, so that its assertion says what is wrong.
  MayHold(true);
  for (Dimension& dimension : dimensions_) {
    if (dimension.mark >= 0 || dimension.given < 0 || dimension.definition == kUnknown ||
        !steps_[dimension.step].range.is_point()) {
      continue;
    }
    dimension.range = {dimension.given, dimension.given};
    dimension.definition = kUnknown;
  }
  Narrow(false);
  MayHold(false);
  for (Dimension& dimension : dimensions_) dimension.range = steps_[dimension.step].range;
}

// The checks are built from the steps as they are written. The algebra relies on their holding, and
// would fold them away.
void Constraints::EmitAssertions(RunTimeSizes& sizes) {
  Builder& b = sizes.b();
  TempArena temp(arena_);
  auto* values = temp.NewArray<Instruction*>(steps_.size());
  Size* results = temp.NewArray<Size>(steps_.size());
  Vector<Instruction*> numbers(temp);
  const Fact* fact = facts_.begin();
  for (int i = 0; i < steps_.size() && b.ok(); ++i) {
    const Step& step = steps_[i];
    if (step.x != kUnknown) {
      values[i] = Emit(b, step.op, values[step.x], values[step.y], values[step.z]);
      results[i] =
          sizes.algebra().Apply(step.op, results[step.x], results[step.y], results[step.z]);
    } else if (step.dimension < 0) {
      values[i] = b.ScalarFromBits(ElementType::kS32, step.range.least);
      results[i] = sizes.Constant(step.range.least);
    } else {
      Dimension& dimension = dimensions_[step.dimension];
      const int64_t number = dimension.parameter->Get(attr::kParameterNumber);
      values[i] = sizes.GetSize(b.computation()->parameter(number), dimension.index);
      dimension.size = dimension.definition != kUnknown ? results[dimension.definition] : kUnknown;
      if (dimension.size == kUnknown) dimension.size = sizes.Variable(values[i], dimension.range);
      results[i] = dimension.size;
    }
    sizes.Bind(results[i], values[i]);
    for (; fact != facts_.end() &&
           *std::max_element(std::begin(fact->operands), std::end(fact->operands)) <= i;
         ++fact) {
      numbers.clear();
      for (const Size number : fact->operands.from(1)) numbers.push_back(values[number]);
      EmitAssertion(sizes, *fact->assertion, values[fact->operands[0]], numbers);
      sizes.algebra().Assume(results[fact->operands[0]], 1);
      At(*fact->assertion).is_emitted = true;
    }
  }
}

void EmitAssertion(RunTimeSizes& sizes, const Instruction& assertion, Instruction* holds,
                   List<Instruction*> numbers) {
  sizes.Assert(sizes.b().Convert(holds, ElementType::kPred), numbers,
               [&](TextWriter& out) { refinement::WriteMessage(assertion, out); });
}

}  // namespace picohlo::bounding
