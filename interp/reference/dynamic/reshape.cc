// A reshape keeps the order of the elements that exist, so only its result's sizes are in question.
#include "interp/reference/dynamic/sizing.h"

namespace picohlo::reference {
namespace {

// The dimension among [first, end) of the result that takes up a group's elements, or -1.
int DynamicDimensionAmong(const Instruction& reshape, int first, int end) {
  const int64_t inferred = reshape.Get(attr::kInferredDimension);
  if (inferred >= first && inferred < end) return static_cast<int>(inferred);
  DimVector marked;
  DimVector long_ones;
  for (int d = first; d < end; ++d) {
    if (reshape.shape().is_dynamic_dim(d)) marked.push_back(d);
    if (reshape.dims()[d] != 1) long_ones.push_back(d);
  }
  if (marked.size() == 1) return static_cast<int>(marked[0]);
  if (long_ones.size() == 1) return static_cast<int>(long_ones[0]);
  return long_ones.empty() && first < end ? first : -1;
}

void SizeGroup(Sizing& s, int first, int end, int64_t count) {
  const int d = DynamicDimensionAmong(s.op, first, end);
  if (d < 0 && first < end) {
    return s.Fail(StatusCode::kInvalidArgument, {"inferred_dimension must say which of dimensions ",
                                                 first, " to ", end - 1, " is dynamic"});
  }
  if (d < 0) return;
  const int64_t others = Product(s.op.dims().first(end).from(first)) / s.op.dims()[d];
  s.result[d] = {count / others, true};
}

// Walks the smallest runs of dimensions whose bounds have equal products.
void SizeGroups(Sizing& s) {
  const Sizes& x = s.operands[0];
  const Dims from = s.op.operand(0)->dims();
  const Dims to = s.op.dims();
  int i = 0;
  const auto skip_static_ones = [&] {
    while (i < from.size() && from[i] == 1 && !x[i].dynamic) ++i;
  };
  skip_static_ones();
  for (int j = 0; i < from.size();) {
    const int first = j;
    Size count = {1, false};
    int64_t taken = 1;
    int64_t given = 1;
    const auto take = [&] {
      count = {count.value * x[i].value, count.dynamic || x[i].dynamic};
      taken *= from[i++];
    };
    take();
    // Of several dimensions of bound 1, the one that is marked goes with a dynamic one.
    for (int k = j; taken == 1 && k < to.size() && to[k] == 1; ++k) {
      if (s.op.shape().is_dynamic_dim(k)) {
        j = k;
        break;
      }
    }
    if (j < to.size()) given *= to[j++];
    while (taken != given) {
      if (taken < given) {
        take();
      } else {
        given *= to[j++];
      }
    }
    while (j == to.size() && i < from.size()) take();
    skip_static_ones();
    if (i == from.size()) j = to.size();
    if (count.dynamic) SizeGroup(s, first, j, count.value);
  }
}

void SizeFromOperands(Sizing& s) {
  for (int d = 0; d < s.op.rank(); ++d) {
    const int64_t size = s.values[d + 1].GetInteger();
    const int64_t bound = s.op.dims()[d];
    if (size < 0 || size > bound) {
      return s.Fail(StatusCode::kInvalidArgument,
                    {"the size ", size, " of dimension ", d, " is not in 0..", bound});
    }
    s.result[d] = {size, s.op.shape().is_dynamic_dim(d) || size != bound};
  }
}

}  // namespace

void SizeReshape(Sizing& s) {
  s.result = SizesOf(s.op.shape().WithDynamicDims(0));
  if (s.op.Is(Opcode::kDynamicReshape)) {
    SizeFromOperands(s);
  } else if (s.op.shape().element_count() > 0) {
    SizeGroups(s);
  }
  const Dims actual = s.values[0].shape().dims();
  if (Product(ValuesOf(s.result)) != Product(actual)) {
    s.Fail(StatusCode::kInvalidArgument,
           {"an array of dimensions ", actual, " does not fill ", ValuesOf(s.result)});
  }
}

}  // namespace picohlo::reference
