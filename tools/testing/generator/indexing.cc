#include <algorithm>
#include <limits>

#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

// The dimension numbers that gather and scatter have in common, and indices to suit.
struct Addressing {
  Addressing(Scope& s, Dims dims) {
    DimVector window_sizes;
    for (int d = 0; d < dims.size(); ++d) {
      const int64_t role = dims[d] == 0 ? -1 : s.random.Between(0, 6);
      const bool in_window = role < 3;
      sizes.push_back(!in_window ? 1 : role == 0 ? dims[d] : s.random.Between(role > 0, dims[d]));
      if (in_window) window_sizes.push_back(sizes.back());
      if (!in_window) (role == 6 ? operand_batching : collapsed).push_back(d);
    }
    for (const int64_t d : s.Permutation(dims.size())) {
      if (operand_batching.Contains(d)) continue;
      if (!s.random.OneIn(collapsed.Contains(d) ? 8 : 2)) index_map.push_back(d);
    }
    const DimVector batch = MakeIndices(s, dims, Volume(sizes));
    // The window's dimensions go anywhere among those of the batch.
    const DimVector places = s.Permutation(batch.size() + window_sizes.size());
    for (int d = 0, windows = 0; d < places.size(); ++d) {
      const bool in_window = places[d] < window_sizes.size();
      if (in_window) window_dims.push_back(d);
      windows_dims.push_back(in_window ? window_sizes[windows] : batch[d - windows]);
      windows += in_window ? 1 : 0;
    }
  }

  // Gives the dimensions of the indices but that of the index vectors.
  DimVector MakeIndices(Scope& s, Dims dims, int64_t window_elements) {
    DimVector batch = Pick(dims, operand_batching);
    for (int64_t more = s.random.Between(0, 2); more > 0; --more) {
      const int64_t room = s.max_elements / (Volume(batch) * window_elements);
      batch.push_back(s.AnySize(std::max<int64_t>(room, 2)));
    }
    const DimVector order = s.Permutation(batch.size());
    batch = Pick(batch, order);
    DimVector index_dims = batch;
    const bool implicit = index_map.size() == 1 && s.random.OneIn(2);
    vector_dim = implicit || s.random.OneIn(2) ? batch.size() : s.random.Between(0, batch.size());
    if (!implicit) index_dims.insert(static_cast<int>(vector_dim), index_map.size());
    for (int i = 0; i < operand_batching.size(); ++i) {
      const int position = order.list().IndexOf(i);
      indices_batching.push_back(position + (position >= vector_dim ? 1 : 0));
    }
    const ElementType type = s.random.OneIn(2) ? ElementType::kS32 : s.AnyType(kIntegers);
    const int64_t d = index_map.empty() ? -1 : index_map[0];
    indices = s.Indices(type, index_dims, d < 0 ? 1 : dims[d] - sizes[d] + 1);
    return batch;
  }

  DimVector sizes, collapsed, operand_batching, indices_batching, index_map, window_dims;
  // Of a gather's result, or a scatter's updates.
  DimVector windows_dims;
  int64_t vector_dim = 0;
  Instruction* indices = nullptr;
};

// As JAX writes a sort's key: the zeros are equal, and every NaN is the greatest.
Instruction* JaxKey(Builder& b, Instruction* x) {
  Instruction* zero = b.Scalar(x->type(), 0);
  Instruction* nan = b.Scalar(x->type(), std::numeric_limits<double>::quiet_NaN());
  Instruction* plain = b.Select(b.Compare(x, Comparison::kEq, zero), zero, x);
  return b.Select(b.Compare(x, Comparison::kNe, x), nan, plain);
}

// Orders by the first `keys` operands. Each comparison is a strict weak order.
Instruction* Comparator(Scope& s, List<Instruction*> operands, int keys) {
  Builder& b = s.b;
  std::vector<Instruction*> x;
  for (const Instruction* operand : operands) {
    for (int side = 0; side < 2; ++side) x.push_back(s.Parameter(Shape::Scalar(operand->type())));
  }
  Instruction* precedes = nullptr;
  for (size_t key = keys; key-- > 0;) {
    const ElementType type = x[2 * key]->type();
    const auto compare = [&](Comparison direction) {
      const auto order = IsFloat(type) ? ComparisonOrder::kTotal : ComparisonOrder::kNatural;
      return b.Op(Opcode::kCompare, {x[2 * key], x[2 * key + 1]},
                  {attr::kDirection(direction), attr::kComparisonOrder(order)});
    };
    if (IsComplex(type)) {
      for (size_t i : {2 * key, 2 * key + 1}) x[i] = b.Convert(x[i], ElementType::kS32);
    }
    if (IsFloat(type) && s.random.OneIn(2)) {
      for (size_t i : {2 * key, 2 * key + 1}) x[i] = JaxKey(b, x[i]);
    }
    Instruction* by_key = compare(s.random.Choose({Comparison::kLt, Comparison::kGt}));
    precedes =
        precedes == nullptr ? by_key : b.Or(by_key, b.And(compare(Comparison::kEq), precedes));
  }
  return precedes;
}

}  // namespace

void Gather(Scope& s, Opcode opcode) {
  Instruction* x = s.Any(kAllKinds, 1);
  const Addressing a(s, x->dims());
  s.Keep(s.b.Op(opcode, {x, a.indices},
                {attr::kOffsetDims(a.window_dims), attr::kCollapsedSliceDims(a.collapsed),
                 attr::kStartIndexMap(a.index_map), attr::kIndexVectorDim(a.vector_dim),
                 attr::kSliceSizes(a.sizes), attr::kOperandBatchingDims(a.operand_batching),
                 attr::kStartIndicesBatchingDims(a.indices_batching)}));
}

void Scatter(Scope& s, Opcode opcode) {
  std::vector<Instruction*> operands = {s.Any(kAllKinds, 1)};
  const Dims dims = operands[0]->dims();
  if (s.random.OneIn(5)) operands.push_back(s.Get(s.AnyType(), dims));
  const Addressing a(s, dims);
  std::vector<ElementType> types;
  for (const Instruction* operand : operands) types.push_back(operand->type());
  const int64_t collisions = s.b.ok() ? Volume(a.indices->dims()) : 1;
  const Combiner combiner = AnyCombiner(s, types, collisions, true);
  if (combiner.needs_small) {
    for (Instruction*& operand : operands) operand = s.MakeSmall(operand);
  }
  operands.push_back(a.indices);
  for (const ElementType type : types) {
    operands.push_back(combiner.needs_small ? s.Small(type, a.windows_dims)
                                            : s.Get(type, a.windows_dims));
  }
  s.Keep(s.b.Op(opcode, operands,
                {attr::kUpdateWindowDims(a.window_dims), attr::kInsertedWindowDims(a.collapsed),
                 attr::kScatterDimsToOperandDims(a.index_map), attr::kIndexVectorDim(a.vector_dim),
                 attr::kInputBatchingDims(a.operand_batching),
                 attr::kScatterIndicesBatchingDims(a.indices_batching)},
                {combiner.computation}));
}

void Sort(Scope& s, Opcode opcode) {
  std::vector<Instruction*> operands = {s.Any(kAllKinds, 1)};
  const Dims dims = operands[0]->dims();
  for (int64_t more = s.random.Between(0, 2); more > 0; --more) {
    operands.push_back(s.Get(s.AnyType(), dims));
  }
  const int keys = static_cast<int>(s.random.Between(1, std::ssize(operands)));
  for (int i = 0; i < keys; ++i) operands[i] = s.WithKnownNans(operands[i]);
  Computation* comparator =
      s.Callee(Freedom::kScalars, [&](Scope& inner) { return Comparator(inner, operands, keys); });
  s.Keep(s.b.Op(opcode, operands,
                {attr::kDimensions({s.random.Between(0, dims.size() - 1)}),
                 attr::kIsStable(s.random.OneIn(2))},
                {comparator}));
}

void TopK(Scope& s, Opcode opcode) {
  Instruction* x = s.WithKnownNans(s.Any(Info(opcode).type_kinds, 1));
  if (!s.b.ok()) return;
  s.Keep(s.b.Op(
      opcode, {x},
      {attr::kK(s.random.Between(0, x->dims().back())), attr::kLargest(!s.random.OneIn(3))}));
}

}  // namespace picohlo::test::generator
