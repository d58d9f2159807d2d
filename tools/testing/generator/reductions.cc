#include <algorithm>

#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

// Whether every partial sum of so many small numbers is a value of the type.
bool SumsExactly(ElementType type, int64_t terms) {
  const ElementType part = RealType(type);
  if (!IsFloat(part)) return true;
  return BitWidth(part) >= 16 && kSmall * (terms + 1) <= int64_t{2} << Info(part).mantissa_bits;
}

Opcode AnyReducerOp(Scope& s, ElementType type, int64_t terms) {
  using enum Opcode;
  if (IsComplex(type)) return kAdd;
  if (!IsFloat(type))
    return s.random.Choose({kAdd, kAdd, kMultiply, kMaximum, kMinimum, kAnd, kOr, kXor});
  const Opcode extreme = s.random.Choose({kMaximum, kMinimum});
  if (BitWidth(type) >= 32 && terms < 12 && s.random.OneIn(6)) return kMultiply;
  return SumsExactly(type, terms) && !s.random.OneIn(3) ? kAdd : extreme;
}

// A few random ops, now and then on arrays within, from scalars to scalars.
Computation* AnyScalarFunction(Scope& s, List<ElementType> parameters, List<ElementType> results) {
  return s.Callee(s.random.OneIn(5) ? Freedom::kArrays : Freedom::kScalars, [&](Scope& inner) {
    for (const ElementType type : parameters) inner.Parameter(Shape::Scalar(type));
    AddRandomOps(inner, inner.random.Between(0, 3));
    std::vector<Instruction*> roots;
    for (const ElementType type : results) {
      Instruction* root = inner.Get(type, {});
      // This keeps it from being a plain sum, which an engine may take in any order.
      if (IsFloat(RealType(type))) root = inner.b.Min(root, inner.b.Scalar(type, 100));
      roots.push_back(root);
    }
    return roots.size() == 1 ? roots[0] : inner.b.Tuple(roots);
  });
}

bool HasNarrowFloats(const Computation& computation) {
  for (const Instruction* op : computation.instructions()) {
    if (IsFloat(op->type()) && BitWidth(op->type()) < 32) return true;
    for (const Computation* callee : op->callees()) {
      if (HasNarrowFloats(*callee)) return true;
    }
  }
  return false;
}

// As JAX writes argmax: the first NaN, or else the first of the greatest.
Instruction* ArgMax(Scope& s, ElementType value_type, ElementType index_type) {
  Builder& b = s.b;
  Instruction* x = s.Parameter(Shape::Scalar(value_type));
  Instruction* i = s.Parameter(Shape::Scalar(index_type));
  Instruction* y = s.Parameter(Shape::Scalar(value_type));
  Instruction* j = s.Parameter(Shape::Scalar(index_type));
  Instruction* better = b.Compare(x, s.random.Choose({Comparison::kGt, Comparison::kLt}), y);
  Instruction* keep_value = b.Or(better, b.Compare(x, Comparison::kNe, x));
  Instruction* tie = b.Compare(x, Comparison::kEq, y);
  Instruction* keep_index = b.Or(keep_value, b.And(tie, b.Compare(i, Comparison::kLt, j)));
  return b.Tuple({b.Select(keep_value, x, y), b.Select(keep_index, i, j)});
}

Instruction* Identity(Scope& s, const Combiner& combiner, ElementType type) {
  const Opcode opcode = s.b.ok() ? combiner.computation->root()->opcode() : Opcode::kAdd;
  if (IsComplex(type) || (opcode != Opcode::kMaximum && opcode != Opcode::kMinimum)) {
    return s.b.Scalar(type, opcode == Opcode::kMultiply ? 1 : opcode == Opcode::kAnd ? -1 : 0);
  }
  return s.b.ScalarFromBits(type,
                            opcode == Opcode::kMaximum ? LowestBits(type) : HighestBits(type));
}

// Adds a reduce or reduce-window of `x`, and perhaps of a second array.
void AddReduction(Scope& s, Opcode opcode, Instruction* x, int64_t terms, Attribute attribute) {
  std::vector<Instruction*> operands = {x};
  std::vector<ElementType> types = {x->type()};
  if (s.random.OneIn(5)) {
    const bool counts = x->rank() > 0 && s.random.OneIn(2);
    types.push_back(counts ? ElementType::kS32 : s.AnyType());
    operands.push_back(
        counts ? s.b.Iota(x->shape().WithType(types[1]), s.random.Between(0, x->rank() - 1))
               : s.Get(types[1], x->dims()));
  }
  const Combiner combiner = AnyCombiner(s, types, terms);
  if (combiner.needs_small) {
    for (Instruction*& operand : operands) operand = s.MakeSmall(operand);
  }
  for (const ElementType type : types) {
    if (!s.random.OneIn(3)) {
      operands.push_back(Identity(s, combiner, type));
    } else {
      operands.push_back(combiner.needs_small ? s.Small(type, {}) : s.Get(type, {}));
    }
  }
  if (opcode == Opcode::kReduceWindow && types.size() == 1 && s.random.OneIn(4)) {
    PerDim<PadDim> padding;  // Which the window's own padding may take over.
    for (int d = 0; d < x->rank(); ++d) padding.push_back({s.random.OneIn(3), s.random.OneIn(3)});
    operands[0] = s.b.Pad(operands[0], operands[1], padding);
  }
  s.Keep(s.b.Op(opcode, operands, {attribute}, {combiner.computation}));
}

// Slides along two dimensions at most, which bounds the work.
PerDim<WindowDim> AnyWindow(Scope& s, Dims dims) {
  PerDim<WindowDim> window = PerDim<WindowDim>::Filled(dims.size(), {});
  const DimVector order = s.Permutation(dims.size());
  for (int i = 0; i < std::min(dims.size(), 2); ++i)
    window[order[i]] = AnyWindowDim(s, dims[order[i]]);
  return window;
}

}  // namespace

Combiner AnyCombiner(Scope& s, List<ElementType> types, int64_t terms, bool scatters) {
  if (types.size() == 2 && !IsComplex(types[0]) && IsInteger(types[1]) && s.random.OneIn(2)) {
    return {s.Callee(Freedom::kScalars,
                     [&](Scope& inner) { return ArgMax(inner, types[0], types[1]); })};
  }
  std::vector<ElementType> parameters(types.begin(), types.end());
  parameters.insert(parameters.end(), types.begin(), types.end());
  if (s.random.OneIn(5)) {
    // A reduction widens the narrow floats of some reducers, and a pass may change which those are.
    Computation* function = AnyScalarFunction(s, parameters, types);
    if (scatters || !s.b.ok() || !HasNarrowFloats(*function)) return {function};
  }

  if (types.size() == 1 && s.random.OneIn(scatters ? 3 : 20)) {
    return {s.Callee(Freedom::kScalars, [&](Scope& inner) {  // The last element wins.
      inner.Parameter(Shape::Scalar(types[0]));
      return inner.Parameter(Shape::Scalar(types[0]));
    })};
  }

  Combiner combiner;
  combiner.computation = s.Callee(Freedom::kScalars, [&](Scope& inner) {
    for (const ElementType type : parameters) inner.Parameter(Shape::Scalar(type));
    std::vector<Instruction*> roots;
    for (int i = 0; i < types.size() && inner.b.ok(); ++i) {
      // A difference is folded in order, and in f32 if its type is narrower. A scatter's is a sum.
      const bool subtracts = !scatters && IsFloat(types[i]) && inner.random.OneIn(6);
      const Opcode opcode = subtracts ? Opcode::kSubtract : AnyReducerOp(inner, types[i], terms);
      const bool rounds = opcode == Opcode::kAdd || opcode == Opcode::kMultiply;
      combiner.needs_small |= rounds && IsFloat(RealType(types[i]));
      Instruction* pair[] = {inner.values()[i], inner.values()[types.size() + i]};
      if (inner.random.OneIn(4)) std::swap(pair[0], pair[1]);
      roots.push_back(inner.b.Op(opcode, pair));
    }
    return roots.size() == 1 ? roots[0] : inner.b.Tuple(roots);
  });
  return combiner;
}

WindowDim AnyWindowDim(Scope& s, int64_t size) {
  WindowDim w;
  w.size = s.random.Between(1, std::clamp<int64_t>(size + 1, 1, 3));
  w.stride = s.random.Choose({1, 1, 1, 2, 2, 3});
  if (s.random.OneIn(3)) return w;
  w.pad_low = s.random.Choose({0, 1, 1, 2, 3, -1, -2});
  w.pad_high = s.random.Choose({0, 1, 1, 2, 3, -1, -2});
  w.base_dilation = s.random.Choose({1, 1, 1, 1, 2, 3});
  w.window_dilation = s.random.Choose({1, 1, 1, 1, 2, 3});
  return w;
}

void Map(Scope& s, Opcode opcode) {
  std::vector<Instruction*> operands = {s.Any()};
  const Dims dims = operands[0]->dims();
  if (s.random.OneIn(2)) operands.push_back(s.Get(s.AnyType(), dims));
  std::vector<ElementType> types;
  for (const Instruction* operand : operands) types.push_back(operand->type());
  s.Keep(s.b.Op(opcode, operands, {attr::kDimensions(Sequence(dims.size()))},
                {AnyScalarFunction(s, types, {s.AnyType()})}));
}

void Reduce(Scope& s, Opcode opcode) {
  Instruction* x = s.Any(kAllKinds, s.random.OneIn(10) ? 0 : 1);
  DimVector reduced = s.Subset(x->rank());
  if (reduced.empty() && x->rank() > 0 && !s.random.OneIn(5)) reduced.push_back(x->rank() - 1);
  if (s.random.OneIn(5)) reduced = Pick(reduced, s.Permutation(reduced.size()));
  AddReduction(s, opcode, x, Product(Pick(x->dims(), reduced)), attr::kDimensions(reduced));
}

void ReduceWindow(Scope& s, Opcode opcode) {
  Instruction* x = s.Any(kAllKinds, s.random.OneIn(20) ? 0 : 1);
  PerDim<WindowDim> window = AnyWindow(s, x->dims());
  if (x->rank() > 0 && x->dims().back() > 0 && x->dims().back() < 40 && s.random.OneIn(5)) {
    // As JAX writes cumsum.
    window = PerDim<WindowDim>::Filled(x->rank(), {});
    window.back().size = x->dims().back();
    (s.random.OneIn(2) ? window.back().pad_low : window.back().pad_high) = window.back().size - 1;
  }
  int64_t terms = 1;
  for (const WindowDim& w : window) terms *= w.size;
  AddReduction(s, opcode, x, terms, attr::kWindow(window));
}

void SelectAndScatter(Scope& s, Opcode opcode) {
  const bool of_max_pool = s.random.OneIn(3);  // Its gradient, with the features last.
  Instruction* x = of_max_pool ? s.Get(ElementType::kF32,
                                       {s.AnySize(4), s.AnySize(4), s.AnySize(s.max_elements / 4)})
                               : s.Any(kAllKinds, 1);
  const ElementType type = x->type();
  PerDim<WindowDim> window = AnyWindow(s, x->dims());
  if (of_max_pool && s.b.ok()) window.back() = {};
  DimVector source_dims;
  for (int d = 0; d < window.size(); ++d) {
    const WindowDim& w = window[d];
    const int64_t size = x->dims()[d] == 0 ? 0 : (x->dims()[d] - 1) * w.base_dilation + 1;
    const int64_t slack = w.pad_low + size + w.pad_high - (w.size - 1) * w.window_dilation - 1;
    source_dims.push_back(slack < 0 ? 0 : slack / w.stride + 1);
  }
  Computation* select = s.Callee(Freedom::kScalars, [&](Scope& inner) {
    const auto direction =
        of_max_pool ? Comparison::kGe : static_cast<Comparison>(inner.random.Between(0, 5));
    const Shape scalar = Shape::Scalar(type);
    return inner.b.Op(Opcode::kCompare, {inner.Parameter(scalar), inner.Parameter(scalar)},
                      {attr::kDirection(direction)});
  });
  int64_t collisions = 1;
  for (const WindowDim& w : window) collisions *= w.size;
  const Combiner scatter = of_max_pool ? Combiner{s.b.Reducer(Opcode::kAdd, type), true}
                                       : AnyCombiner(s, {type}, collisions, true);
  const auto terms = [&](Dims dims) {
    return scatter.needs_small ? s.Small(type, dims) : s.Get(type, dims);
  };
  s.Keep(s.b.Op(opcode, {x, terms(source_dims), terms({})}, {attr::kWindow(window)},
                {select, scatter.computation}));
}

}  // namespace picohlo::test::generator
