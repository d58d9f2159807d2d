#include <algorithm>

#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

// An array, or a tuple that may be empty, nested, or hold one array twice.
Instruction* AnyValue(Scope& s, int depth = 0) {
  if (depth == 2 || !s.random.OneIn(depth == 0 ? 2 : 6)) return s.Any();
  std::vector<Instruction*> elements;
  for (int64_t n = s.random.Choose({0, 1, 2, 2, 2, 3, 3}); n > 0; --n) {
    elements.push_back(AnyValue(s, depth + 1));
  }
  const auto is_constant = [](const Instruction* x) { return x->Is(Opcode::kConstant); };
  if (!s.b.ok() || !std::ranges::all_of(elements, is_constant)) return s.b.Tuple(elements);
  std::vector<Literal> literals;
  for (const Instruction* element : elements) literals.push_back(element->literal());
  return s.b.Constant(*Literal::Tuple(s.b.arena(), literals));
}

Instruction* ValueOf(Scope& s, Shape shape) {
  if (!shape.is_tuple()) return s.Get(shape.type(), shape.dims());
  std::vector<Instruction*> elements;
  for (const Shape element : shape.elements()) elements.push_back(ValueOf(s, element));
  return s.b.Tuple(elements);
}

// Writes one layer of `x`, as a scan does, perhaps from another layer of it.
Instruction* UpdateLayer(Scope& s, Instruction* x, Instruction* counter) {
  Builder& b = s.b;
  const int64_t dimension = s.random.Between(0, x->rank() - 1);
  DimVector sizes = x->dims();
  sizes[dimension] = sizes[dimension] > 0 ? 1 : 0;
  std::vector<Instruction*> starts(x->rank(), b.Scalar(counter->type(), 0));
  if (s.random.OneIn(2)) s.Keep(b.DynamicSlice(x, starts, sizes));
  starts[dimension] = counter;
  return b.DynamicUpdateSlice(x, s.Get(x->type(), sizes), starts);
}

// What one element of a loop's state becomes: itself, another, a view of itself, or a new value.
Instruction* NextElement(Scope& s, Instruction* state, int index, Instruction* counter) {
  Builder& b = s.b;
  Instruction* x = b.Element(state, index);
  const int64_t choice = s.random.Between(0, 7);
  if (choice == 0) return x;
  if (choice <= 2) {
    const int64_t other = s.random.Between(1, state->shape().tuple_size() - 1);
    if (state->shape().element(other) == x->shape()) return b.Element(state, other);
  }
  if (x->rank() > 0 && choice <= 4) return UpdateLayer(s, x, counter);
  if (x->rank() > 0 && choice == 5) {
    Instruction* view = b.Reshape(b.Transpose(x, s.Permutation(x->rank())), x->dims());
    view = b.Op(Opcode::kReverse, {view}, {attr::kDimensions(s.Subset(x->rank()))});
    return s.random.OneIn(2) ? view : b.Max(view, x);
  }
  return ValueOf(s, x->shape());
}

}  // namespace

void Call(Scope& s, Opcode opcode) {
  std::vector<Instruction*> operands;
  for (int64_t n = s.random.Between(0, 3); n > 0; --n) operands.push_back(AnyValue(s));
  Computation* callee = s.Callee(Freedom::kEffects, [&](Scope& inner) {
    for (const Instruction* operand : operands) inner.Parameter(operand->shape());
    AddRandomOps(inner, inner.random.Between(0, 3));
    return AnyValue(inner);
  });
  s.Keep(s.b.Op(opcode, operands, {}, {callee}));
  if (!s.random.OneIn(3)) return;
  for (Instruction*& operand : operands) operand = ValueOf(s, operand->shape());
  s.Keep(s.b.Op(opcode, operands, {}, {callee}));
}

void Conditional(Scope& s, Opcode opcode) {
  const bool by_pred = s.random.OneIn(2);
  const int64_t count = by_pred ? 2 : s.random.Between(1, 3);
  std::vector<Instruction*> operands = {by_pred ? s.Get(ElementType::kPred, {})
                                                : s.Indices(ElementType::kS32, {}, count)};
  std::vector<Computation*> branches;
  Shape result;
  for (int64_t i = 0; i < count; ++i) {
    if (i > 0 && s.random.OneIn(8)) {
      operands.push_back(ValueOf(s, operands.back()->shape()));
      branches.push_back(branches.back());
      continue;
    }
    operands.push_back(i > 0 && s.random.OneIn(2) ? operands.back() : AnyValue(s));
    branches.push_back(s.Callee(Freedom::kEffects, [&](Scope& inner) {
      Instruction* parameter = inner.Parameter(operands.back()->shape());
      AddRandomOps(inner, inner.random.Between(0, 2));
      if (i == 0) result = (inner.random.OneIn(3) ? parameter : AnyValue(inner))->shape();
      return result == parameter->shape() && inner.random.OneIn(2) ? parameter
                                                                   : ValueOf(inner, result);
    }));
  }
  s.Keep(s.b.Op(opcode, operands, {}, branches));
}

// The first element of the state counts up to a limit, from a start that may be known only later.
void While(Scope& s, Opcode opcode) {
  constexpr ElementType kCounter = ElementType::kS32;
  std::vector<Instruction*> init = {s.random.OneIn(3) ? s.Indices(kCounter, {}, 2)
                                                      : s.b.Scalar(kCounter, 0)};
  if (!init[0]->Is(Opcode::kConstant) || init[0]->literal().GetInteger() < 0) {
    init[0] = s.b.And(init[0], s.b.Scalar(kCounter, 3));
  }
  for (int64_t n = s.random.Between(0, 3); n > 0; --n) {
    init.push_back(AnyValue(s, 1));
    if (s.random.OneIn(2)) init.push_back(ValueOf(s, init.back()->shape()));
  }
  Instruction* state = s.b.Tuple(init);
  Computation* condition = s.Callee(Freedom::kEffects, [&](Scope& inner) {
    Builder& b = inner.b;
    Instruction* counter = b.Element(inner.Parameter(state->shape()), 0);
    const double limit = inner.random.Choose({0, 1, 2, 2, 3, 3, 4});
    Instruction* more = b.Compare(counter, Comparison::kLt, b.Scalar(kCounter, limit));
    if (!inner.random.OneIn(6)) return more;
    AddRandomOps(inner, 1);
    return b.And(more, inner.Get(ElementType::kPred, {}));
  });
  Computation* body = s.Callee(Freedom::kEffects, [&](Scope& inner) {
    Instruction* now = inner.Parameter(state->shape());
    Instruction* counter = inner.b.Element(now, 0);
    AddRandomOps(inner, inner.random.Between(0, 3));
    std::vector<Instruction*> next = {inner.b.Add(counter, inner.b.Scalar(kCounter, 1))};
    for (int i = 1; i < now->shape().tuple_size(); ++i) {
      next.push_back(NextElement(inner, now, i, counter));
    }
    return inner.b.Tuple(next);
  });
  Instruction* loop = s.b.Op(opcode, {state}, {}, {condition, body});
  s.Keep(loop);
  if (s.random.OneIn(8)) s.Keep(s.b.Op(opcode, {state}, {}, {condition, body}));
}

void PassThrough(Scope& s, Opcode opcode) { s.Keep(s.b.Op(opcode, {AnyValue(s)})); }

}  // namespace picohlo::test::generator
