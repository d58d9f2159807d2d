// A reshape keeps the order of the actual elements, so where padding lies between them they move.
// Each group of merged or split dimensions is flattened, and gathered once: for each position in
// the result, arithmetic finds its rank among the actual elements, and from that the position in
// the operand. That covers splitting, combining, and both at once.
#include "passes/dynamic/rewrites/rewrites.h"

namespace picohlo::dynamic {
namespace {

// The dimensions of one side that are not of bound 1, or a run of them.
struct Side {
  int size() const { return dims.size(); }
  int64_t bound(int i) const { return bounds[dims[i]]; }
  Instruction* actual(int i) const { return (*sizes)[dims[i]]; }
  Side Run(int begin, int end) const { return {bounds, sizes, dims.first(end).from(begin)}; }
  int64_t count() const { return Product(Pick(bounds, dims)); }
  // The actual elements come before all the padding.
  bool is_dense() const { return dims.empty() || sizes->Only(dims.from(1)).dynamic_dims() == 0; }

  Dims bounds;
  const Sizes* sizes;
  Dims dims;
};

DimVector LongDims(Dims bounds) {
  DimVector dims;
  for (int d = 0; d < bounds.size(); ++d) {
    if (bounds[d] != 1) dims.push_back(d);
  }
  return dims;
}

// Turns positions at the bounds into ranks among the actual elements, or the other way.
Instruction* Renumber(SizeBuilder& b, Instruction* numbers, const Side& side, bool to_ranks) {
  if (side.is_dense()) return numbers;
  const Dims dims = numbers->dims();
  Instruction* result = nullptr;
  Instruction* stride = b.Int(1);
  for (int i = side.size() - 1; i >= 0; --i) {
    Instruction* bound = b.Int(side.bound(i));
    Instruction* actual = side.actual(i) != nullptr ? b.AtLeast(side.actual(i), 1) : bound;
    Instruction* digit = numbers;
    if (i > 0) {
      Instruction* radix = b.Broadcast(to_ranks ? bound : actual, dims);
      digit = b.Rem(numbers, radix);
      numbers = b.Div(numbers, radix);
    }
    result = result != nullptr ? b.Add(result, b.Mul(digit, b.Broadcast(stride, dims))) : digit;
    stride = b.Calc(Opcode::kMultiply, stride, to_ranks ? actual : bound);
  }
  return result;
}

// `before` is the number of elements, at the bounds, of the dimensions ahead of the group.
Instruction* Regroup(SizeBuilder& b, Instruction* x, int64_t before, const Side& from,
                     const Side& to) {
  if ((from.is_dense() && to.is_dense()) || !b.ok()) return x;
  const int64_t count = from.count();
  const int64_t after = x->shape().element_count() / count / before;
  b.CheckFits(count);
  Instruction* ranks = Renumber(b, b.Positions({count}, 0), to, true);
  return b.Op(Opcode::kGather,
              {b.Reshape(x, {before, count, after}), Renumber(b, ranks, from, false)},
              {attr::kOffsetDims({0, 2}), attr::kCollapsedSliceDims({1}), attr::kStartIndexMap({1}),
               attr::kIndexVectorDim(1), attr::kSliceSizes({before, 1, after})});
}

Instruction* RegroupByBounds(SizeBuilder& b, Instruction* x, const Side& from, const Side& to) {
  int64_t before = 1;
  for (int i = 0, j = 0; i < from.size();) {
    const int first_from = i;
    const int first_to = j;
    int64_t taken = from.bound(i++);
    for (int64_t given = 1; given != taken;) {
      if (given < taken) {
        given *= to.bound(j++);
      } else {
        taken *= from.bound(i++);
      }
    }
    x = Regroup(b, x, before, from.Run(first_from, i), to.Run(first_to, j));
    before *= taken;
  }
  return x;
}

// The sizes of a dynamic-reshape need not respect the bounds' groups. All is one group, but for the
// dimensions at either end that stay as they are.
Instruction* RegroupFreely(SizeBuilder& b, Instruction* x, Side from, Side to) {
  const auto stays = [&](int i, int j) {
    return from.size() > 0 && from.bound(i) == to.bound(j) &&
           SameSize(from.actual(i), to.actual(j));
  };
  int64_t before = 1;
  while (stays(0, 0)) {
    before *= from.bound(0);
    from = from.Run(1, from.size());
    to = to.Run(1, to.size());
  }
  while (stays(from.size() - 1, to.size() - 1)) {
    from = from.Run(0, from.size() - 1);
    to = to.Run(0, to.size() - 1);
  }
  return Regroup(b, x, before, from, to);
}

}  // namespace

Instruction* RewriteReshape(const Padded& p) {
  Instruction* x = p.op->operand(0);
  if (x->shape().element_count() > 0) {
    const DimVector from_dims = LongDims(x->dims());
    const DimVector to_dims = LongDims(p.op->dims());
    const Side from = {x->dims(), &p.In(0), from_dims};
    const Side to = {p.op->dims(), &p.Out(), to_dims};
    x = p.op->Is(Opcode::kReshape) ? RegroupByBounds(p.b, x, from, to)
                                   : RegroupFreely(p.b, x, from, to);
  }
  return p.b.Reshape(x, p.op->dims());
}

}  // namespace picohlo::dynamic
