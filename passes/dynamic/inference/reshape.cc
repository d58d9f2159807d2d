// A reshape falls into groups: the smallest runs of dimensions whose bounds have equal products.
// In each, one dimension of the result takes up the operand's elements.
#include <numeric>

#include "passes/dynamic/inference/walker.h"

namespace picohlo::dynamic {
namespace {

struct Group {
  DimVector from;
  DimVector to;
};

bool IsMarked(const Instruction* reshape, int64_t d) {
  return reshape->shape().is_dynamic_dim(d) || reshape->Get(attr::kInferredDimension) == d;
}

// The first marked dimension in the run of bound 1 that starts at `first`, or -1.
int MarkedOne(const Instruction* reshape, int first) {
  for (int d = first; d < reshape->rank() && reshape->dims()[d] == 1; ++d) {
    if (IsMarked(reshape, d)) return d;
  }
  return -1;
}

// Takes the next group's dimensions. `i` and `j` are the first ones left of operand and result.
Group NextGroup(const Site& site, int& i, int& j) {
  const Dims from = site.Bounds(0);
  const Dims to = site.op->dims();
  const Sizes& sizes = site.In(0);
  Group group;
  while (i < from.size() && from[i] == 1 && sizes[i] == nullptr) ++i;
  if (i < from.size() && from[i] == 1 && MarkedOne(site.op, j) >= 0) j = MarkedOne(site.op, j);
  int64_t taken = 1;
  int64_t given = 1;
  while (group.from.empty() || group.to.empty() || taken != given) {
    if (i < from.size() && (group.from.empty() || (taken < given && taken != 0) || given == 0)) {
      taken *= from[i];
      group.from.push_back(i++);
    } else if (j < to.size()) {
      given *= to[j];
      group.to.push_back(j++);
    } else {
      break;
    }
  }
  // Dimensions of bound 1 join the next group, if there is one and it has a use for them.
  const bool is_last =
      Product(from.from(i)) == 1 && !(MarkedOne(site.op, j) >= 0 && sizes.dynamic_dims() >> i != 0);
  if (is_last) {
    while (i < from.size()) group.from.push_back(i++);
    while (j < to.size()) group.to.push_back(j++);
  } else if (j < to.size() && to[j] == 1 && site.op->Get(attr::kInferredDimension) == j &&
             sizes[i] == nullptr) {
    group.to.push_back(j++);
  }
  return group;
}

// -1 if it is ambiguous.
int64_t DynamicDimension(const Instruction* reshape, Dims group) {
  const int64_t inferred = reshape->Get(attr::kInferredDimension);
  if (group.Contains(inferred)) return inferred;
  DimVector marked;
  DimVector long_ones;
  for (const int64_t d : group) {
    if (IsMarked(reshape, d)) marked.push_back(d);
    if (reshape->dims()[d] != 1) long_ones.push_back(d);
  }
  if (marked.size() == 1) return marked[0];
  return long_ones.size() > 1 ? -1 : long_ones.empty() ? group[0] : long_ones[0];
}

// count / divisor, which must be whole. A constant factor of `count` cancels first, so that a split
// gives back the very size that a merge took.
Instruction* DivideExactly(Site& site, Instruction* count, int64_t divisor) {
  SizeBuilder& b = site.b;
  while (divisor > 1 && count->Is(Opcode::kMultiply)) {
    const int64_t factor = KnownSize(count->operand(1)).value_or(0);
    const int64_t common = std::gcd(factor, divisor);
    if (factor <= 0 || common == 1) break;
    count = b.Times(count->operand(0), factor / common);
    divisor /= common;
  }
  Instruction* by = b.Int(divisor);
  if (Instruction* rest = b.Calc(Opcode::kRemainder, count, by); KnownSize(rest) != 0) {
    site.Require(b.Equals(rest, 0), "the elements must fill whole rows, but the counts are", count,
                 by);
  }
  return b.Over(count, divisor);
}

void RequireCount(Site& site, Instruction* count, Instruction* wanted) {
  if (SameSize(count, wanted)) return;
  site.Require(site.b.Compare(count, Comparison::kEq, wanted),
               "the operand and the result must have as many elements, but have", count, wanted);
}

}  // namespace

void InferReshape(Site& site) {
  const Instruction* op = site.op;
  Sizes sizes;
  for (int i = 0, j = 0; i < site.Bounds(0).size() && site.b.ok();) {
    const Group group = NextGroup(site, i, j);
    if (site.In(0).Only(group.from).dynamic_dims() == 0) continue;
    Instruction* count = site.b.Count(site.Bounds(0), site.In(0), group.from);
    if (group.to.empty()) {
      RequireCount(site, count, site.b.Int(1));
      continue;
    }
    const int64_t chosen = DynamicDimension(op, group.to);
    if (chosen < 0) {
      return site.b.Update(InvalidArgument(site.b, "any of the dimensions ", group.to, " of ",
                                           op->shape(), " may be the dynamic one; ",
                                           "name it with inferred_dimension"));
    }
    int64_t others = 1;
    for (const int64_t d : group.to) others *= d == chosen ? 1 : op->dims()[d];
    if (others != 0) sizes[chosen] = DivideExactly(site, count, others);
  }
  site.Give(sizes);
}

void InferDynamicReshape(Site& site) {
  const Instruction* op = site.op;
  Sizes sizes;
  for (int d = 0; d < op->rank(); ++d) {
    Instruction* size = op->operand(1 + d);
    if (!op->shape().is_dynamic_dim(d) && KnownSize(size) == op->dims()[d]) continue;
    site.RequireInRange(size, op->dims()[d]);
    sizes[d] = size;
  }
  Instruction* count = site.b.Count(site.Bounds(0), site.In(0), Sequence(site.Bounds(0).size()));
  RequireCount(site, count, site.b.Count(op->dims(), sizes, Sequence(op->rank())));
  site.Give(sizes);
}

}  // namespace picohlo::dynamic
