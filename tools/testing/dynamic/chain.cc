#include "tools/testing/dynamic/chain.h"

#include <cmath>

#include "interp/reference/evaluator.h"
#include "tools/arrays/seeded.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {

Instruction* SizeOf(Builder& b, Instruction* x, int64_t dimension) {
  return b.Op(Opcode::kGetDimensionSize, {x}, {attr::kDimensions({dimension})});
}

Instruction* WithSize(Builder& b, Instruction* x, int64_t dimension, Instruction* size) {
  return b.Op(Opcode::kSetDimensionSize, {x, size}, {attr::kDimensions({dimension})});
}

Chain::Chain(Computation* entry, uint64_t seed)
    : b(entry), random(seed), type(random.OneIn(3) ? ElementType::kS32 : ElementType::kF32) {}

Instruction* Chain::Parameter(Shape shape) {
  return b.Parameter(b.computation()->parameter_count(), shape);
}

Instruction* Chain::Size(int64_t value) {
  sizes.push_back(value);
  return SizeOf(b, Parameter(b.ArrayShape(ElementType::kPred, {value + 1}, 1)), 0);
}

Instruction* Chain::Poisoned(Instruction* x, int64_t dimension, Instruction* size) {
  const Shape bounds = x->shape().WithDynamicDims(0);
  Instruction* exists = b.Compare(b.Iota(bounds.WithType(ElementType::kS32), dimension),
                                  Comparison::kLt, b.Broadcast(size, x->dims()));
  const double poison = IsFloat(x->type()) && random.OneIn(2) ? NAN : random.Choose({-1e9, 1e9});
  return WithSize(b, b.Select(exists, x, b.Splat(bounds, poison)), dimension, size);
}

Instruction* Chain::Input(Dims bounds, DimMask dynamic, ElementType of_type) {
  const bool is_declared = random.OneIn(3);
  Instruction* x = Parameter(b.ArrayShape(of_type, bounds, is_declared ? dynamic : 0));
  for (int d = 0; d < bounds.size(); ++d) {
    if ((dynamic >> d & 1) == 0) continue;
    const int64_t size = random.OneIn(12) ? 0 : random.Between(1, bounds[d]);
    if (is_declared) {
      sizes.push_back(size);
    } else {
      x = Poisoned(x, d, Size(size));
    }
  }
  return x;
}

Instruction* Chain::Match(Instruction* x, int64_t d, Instruction* model, int64_t of) {
  if (!model->shape().is_dynamic_dim(of) || random.OneIn(3)) return x;
  return Poisoned(x, d, random.OneIn(2) ? SizeOf(b, model, of) : Size(Actual(model)[of]));
}

Instruction* Chain::Partner(Instruction* model, int64_t except, int64_t bound) {
  DimVector bounds = model->dims();
  if (except >= 0) bounds[except] = bound;
  Instruction* x = Input(bounds, except >= 0 && random.OneIn(2) ? DimMask{1} << except : 0);
  for (const int64_t d : OtherDims(model->rank(), {except})) x = Match(x, d, model, d);
  return x;
}

DimVector Chain::Actual(Instruction* x) {
  const DimVector unknown = DimVector::Filled(kMaxRank, 1);
  if (!b.SetRoot(x).ok()) return unknown;
  HeapArena arena(size_t{4} << 20);
  const Module& module = b.computation()->module();
  const auto inputs =
      arrays::SeededArguments(module, arrays::Values::kSmallIntegers, 1, arena, sizes);
  const StatusOr<Literal> value =
      inputs.ok() ? EvaluateModule(module, *inputs, arena) : StatusOr<Literal>(inputs.status());
  if (value.ok()) return value->shape().dims();
  b.Update(Prefixed(b.arena(), value.status(), "reference evaluator: "));
  return unknown;
}

}  // namespace picohlo::test
