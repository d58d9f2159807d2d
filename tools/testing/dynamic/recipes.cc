// One function for each kind of op. None reads an element that does not exist.
#include <algorithm>
#include <numeric>

#include "tools/testing/dynamic/chain.h"

namespace picohlo::test {
namespace {

constexpr ElementType kS32 = ElementType::kS32;
constexpr int kMaxChainRank = 4;

// Keeps later sums exact.
Instruction* Tame(Builder& b, Instruction* x) {
  return b.Op(Opcode::kClamp, {b.Scalar(x->type(), -9), x, b.Scalar(x->type(), 9)});
}

struct Monoid {
  Opcode opcode;
  Instruction* identity;
};

Monoid AnyMonoid(Chain& c) {
  if (c.random.OneIn(2)) return {Opcode::kAdd, c.b.Scalar(c.type, 0)};
  const uint64_t lowest = c.type == kS32 ? 0x80000000 : 0xff800000;
  return {Opcode::kMaximum, c.b.ScalarFromBits(c.type, lowest)};
}

// Compares the first two of 2 * `arrays` scalars.
Computation* Comparator(Chain& c, int arrays, Comparison direction) {
  return c.b.Callee("compare", [&](Builder& b) {
    for (int i = 0; i < 2 * arrays; ++i) b.Parameter(i, Shape::Scalar(c.type));
    return b.Compare(b.computation()->parameter(0), direction, b.computation()->parameter(1));
  });
}

Instruction* Binary(Chain& c, Instruction* x) {
  Instruction* y = c.Partner(x);
  if (c.random.OneIn(2)) std::swap(x, y);
  const Opcode opcode = c.random.Choose({Opcode::kSubtract, Opcode::kMultiply, Opcode::kMaximum});
  return Tame(c.b, c.b.Op(opcode, {x, y}));
}

Instruction* SizeOneBroadcast(Chain& c, Instruction* x) {
  const int64_t d = c.AnyDimension(x);
  if (!x->shape().is_dynamic_dim(d)) return nullptr;
  Instruction* y = c.Poisoned(c.Input(x->dims()), d, c.Size(1));
  return c.random.OneIn(2) ? c.b.Sub(x, y) : c.b.Sub(y, x);
}

Instruction* Select(Chain& c, Instruction* x) {
  Instruction* iota = c.b.Iota(x->shape().WithDynamicDims(0), c.AnyDimension(x));
  return c.b.Select(c.b.Compare(iota, Comparison::kLt, x), c.Partner(x), x);
}

Instruction* AddSize(Chain& c, Instruction* x) {
  Instruction* size = c.b.Convert(SizeOf(c.b, x, c.AnyDimension(x)), c.type);
  return Tame(c.b, c.b.Sub(x, c.b.Broadcast(size, x->dims())));
}

Instruction* Transpose(Chain& c, Instruction* x) {
  DimVector order = Sequence(x->rank());
  std::swap(order[0], order[c.AnyDimension(x)]);
  return c.b.Transpose(x, order);
}

Instruction* Broadcast(Chain& c, Instruction* x) {
  if (x->rank() == kMaxChainRank) return nullptr;
  const int d = static_cast<int>(c.random.Between(0, x->rank()));
  DimVector dims = x->dims();
  dims.insert(d, c.random.Between(1, 3));
  return c.b.Broadcast(x, dims, OtherDims(dims.size(), {d}));
}

Instruction* Reverse(Chain& c, Instruction* x) {
  const DimVector dims = OtherDims(x->rank(), {c.random.Between(0, x->rank())});
  return c.b.Op(Opcode::kReverse, {x}, {attr::kDimensions(dims)});
}

Instruction* Concatenate(Chain& c, Instruction* x) {
  const int64_t d = c.AnyDimension(x);
  std::vector<Instruction*> parts = {x, c.Partner(x, d, c.random.Between(1, 4))};
  if (c.random.OneIn(2)) std::swap(parts[0], parts[1]);
  if (c.random.OneIn(3)) parts.push_back(x);
  return c.b.Concatenate(parts, d);
}

Instruction* Pad(Chain& c, Instruction* x) {
  const int64_t d = c.AnyDimension(x);
  const int64_t least = c.Actual(x)[d] > 2 ? -1 : 0;
  auto padding = PerDim<PadDim>::Filled(x->rank(), {});
  padding[d] = {c.random.Between(least, 2), c.random.Between(least, 2), c.random.Between(0, 1)};
  return c.b.Pad(x, c.b.Scalar(c.type, 7), padding);
}

Instruction* Slice(Chain& c, Instruction* x) {
  const DimVector actual = c.Actual(x);
  PerDim<SliceDim> ranges;
  for (int d = 0; d < x->rank(); ++d) {
    const int64_t bound = x->dims()[d];
    const int64_t start = c.random.Between(0, bound / 3);
    ranges.push_back({start, c.random.Between(std::max(start + 1, bound - 2), bound),
                      c.random.Choose({1, 1, 2})});
    if (CeilDiv(ranges[d].limit - start, ranges[d].stride) == 1 && start >= actual[d]) {
      return nullptr;
    }
  }
  return c.b.Slice(x, ranges);
}

std::vector<Instruction*> Starts(Chain& c, int rank) {
  std::vector<Instruction*> starts(rank);
  for (Instruction*& start : starts) start = c.Input({}, 0, kS32);
  return starts;
}

// Each is the bound, or fits in what exists.
DimVector WindowSizes(Chain& c, Instruction* x) {
  const DimVector actual = c.Actual(x);
  DimVector sizes = x->dims();
  for (int d = 0; d < x->rank(); ++d) {
    if (actual[d] > 0 && c.random.OneIn(2)) sizes[d] = c.random.Between(1, actual[d]);
  }
  return sizes;
}

Instruction* DynamicSlice(Chain& c, Instruction* x) {
  const DimVector sizes = WindowSizes(c, x);
  return c.b.DynamicSlice(x, Starts(c, x->rank()), sizes);
}

Instruction* UpdateSlice(Chain& c, Instruction* x) {
  DimVector bounds = x->dims();
  for (int64_t& bound : bounds) bound = c.random.Between(1, bound);
  Instruction* update = c.Input(bounds, c.AnyMask(x->rank()));
  return c.b.DynamicUpdateSlice(x, update, Starts(c, x->rank()));
}

Instruction* Merge(Chain& c, Instruction* x) {
  if (x->rank() < 2) return nullptr;
  const int d = static_cast<int>(c.random.Between(0, x->rank() - 2));
  // Where a dynamic dimension of bound 1 goes is not up to this recipe.
  if (x->dims().Contains(1)) return nullptr;
  DimVector dims = x->dims();
  dims[d] *= dims[d + 1];
  dims.erase(d + 1);
  const DimMask mask = x->shape().dynamic_dims();
  const DimMask low = (DimMask{2} << d) - 1;
  const DimMask dynamic = (mask & low) | (mask & ~low) >> 1;
  return c.b.Op(c.b.ArrayShape(c.type, dims, dynamic), Opcode::kReshape, {x});
}

Instruction* Split(Chain& c, Instruction* x) {
  const int d = static_cast<int>(c.AnyDimension(x));
  const int64_t factor = std::gcd(c.Actual(x)[d], x->dims()[d]);
  if (x->rank() == kMaxChainRank || x->dims().Contains(1) || factor == x->dims()[d]) return nullptr;
  const int varying = d + static_cast<int>(c.random.Between(0, 1));
  DimVector dims = x->dims();
  dims[d] = factor;
  dims.insert(varying, x->dims()[d] / factor);
  const DimMask mask = x->shape().dynamic_dims();
  const DimMask dynamic =
      (mask & ((DimMask{1} << d) - 1)) | (mask >> (d + 1) << (d + 2)) | DimMask{1} << varying;
  return c.b.Op(c.b.ArrayShape(c.type, dims, dynamic), Opcode::kReshape, {x},
                {attr::kInferredDimension(varying)});
}

// Keeps the elements in order, under the dimensions in reverse.
Instruction* DynamicReshape(Chain& c, Instruction* x) {
  std::vector<Instruction*> operands = {x};
  DimVector dims;
  DimMask dynamic = 0;
  for (int d = x->rank() - 1; d >= 0; --d) {
    dynamic |= DimMask{x->shape().is_dynamic_dim(d)} << dims.size();
    dims.push_back(x->dims()[d]);
    operands.push_back(SizeOf(c.b, x, d));
  }
  return c.b.Op(c.b.ArrayShape(c.type, dims, dynamic), Opcode::kDynamicReshape, operands);
}

Instruction* Reduce(Chain& c, Instruction* x) {
  const Monoid monoid = AnyMonoid(c);
  const int64_t d = c.AnyDimension(x);
  Instruction* reduced = c.b.Reduce(x, monoid.identity, {d}, monoid.opcode);
  if (c.random.OneIn(2)) return Tame(c.b, reduced);
  return Tame(c.b, c.b.Sub(x, c.b.Broadcast(reduced, x->dims(), OtherDims(x->rank(), {d}))));
}

WindowDim AnyWindow(Chain& c, int64_t bound, bool same, bool dilated) {
  WindowDim w = {.size = c.random.Between(1, 3), .stride = c.random.Between(1, 2)};
  if (dilated && c.random.OneIn(4)) w.window_dilation = 2;
  if (same) {
    const int64_t covered = (CeilDiv(bound, w.stride) - 1) * w.stride;
    const int64_t total =
        std::max<int64_t>(covered + (w.size - 1) * w.window_dilation + 1 - bound, 0);
    w.pad_low = total / 2;
    w.pad_high = total - w.pad_low;
    return w;
  }
  if (dilated && c.random.OneIn(4)) w.base_dilation = 2;
  w.pad_low = c.random.Between(0, w.size - 1);
  w.pad_high = c.random.Between(0, w.size - 1);
  return w;
}

// Replaces `op`, which has no uses, by a custom call with its operands, attributes and callees.
Instruction* AsCall(Chain& c, Instruction* op, std::string_view target) {
  std::vector<Attribute> attributes(op->attributes().begin(), op->attributes().end());
  attributes.push_back(attr::kCustomCallTarget(target));
  if (op->Is(Opcode::kConvolution)) attributes.push_back(attr::kPaddingType(PaddingType::kSame));
  Instruction* call =
      c.b.Op(op->shape(), Opcode::kCustomCall, op->operands(), attributes, op->callees());
  if (c.b.ok()) c.b.computation()->Remove(op);
  return call;
}

Instruction* Pool(Chain& c, Instruction* x) {
  const bool same = c.random.OneIn(3);
  const bool scatters = c.random.OneIn(3);
  auto window = PerDim<WindowDim>::Filled(x->rank(), {});
  for (int i = 0; i < 2; ++i) {
    const int64_t d = c.AnyDimension(x);
    window[d] = AnyWindow(c, x->dims()[d], same, !scatters);
  }
  const Monoid monoid = AnyMonoid(c);
  Instruction* y = c.b.Op(Opcode::kReduceWindow, {x, monoid.identity}, {attr::kWindow(window)},
                          {c.b.Reducer(monoid.opcode, c.type)});
  y = Tame(c.b, same ? AsCall(c, y, "DynamicReduceWindowSamePadding") : y);
  if (!scatters) return y;
  y = c.b.Op(Opcode::kSelectAndScatter, {x, y, c.b.Scalar(c.type, 0)}, {attr::kWindow(window)},
             {Comparator(c, 1, Comparison::kGe), c.b.Reducer(Opcode::kAdd, c.type)});
  return Tame(c.b, same ? AsCall(c, y, "DynamicSelectAndScatterSamePadding") : y);
}

Instruction* Convolve(Chain& c, Instruction* x) {
  if (x->rank() < 3) return nullptr;
  const bool same = c.random.OneIn(3);
  const int64_t groups = !x->shape().is_dynamic_dim(1) && c.random.OneIn(3) ? x->dims()[1] : 1;
  DimVector kernel_dims = {x->dims()[1] / groups, groups * c.random.Between(1, 4)};
  PerDim<WindowDim> window;
  for (int d = 2; d < x->rank(); ++d) {
    window.push_back(AnyWindow(c, x->dims()[d], same, true));
    kernel_dims.push_back(window.back().size);
  }
  std::vector<int64_t> labels(static_cast<size_t>(3) * x->rank());
  for (int i = 0; i < std::ssize(labels); ++i) labels[i] = i % x->rank();
  Instruction* y =
      c.b.Op(Opcode::kConvolution, {x, c.Input(kernel_dims)},
             {attr::kDimLabels(labels), attr::kWindow(window), attr::kFeatureGroupCount(groups)});
  return Tame(c.b, same ? AsCall(c, y, "DynamicConvolutionForward") : y);
}

Instruction* Dot(Chain& c, Instruction* x) {
  const int64_t summed = c.AnyDimension(x);
  const int64_t batch = c.AnyDimension(x);
  DimVector bounds = {c.random.Between(1, 9), x->dims()[summed]};
  if (batch != summed) bounds.push_back(x->dims()[batch]);
  Instruction* y = c.Match(c.Input(bounds, c.AnyMask(1)), 1, x, summed);
  DimVector of_x;
  DimVector of_y;
  if (batch != summed) {
    y = c.Match(y, 2, x, batch);
    of_x.push_back(batch);
    of_y.push_back(2);
  }
  return Tame(c.b, c.b.Op(Opcode::kDot, {x, y},
                          {attr::kLhsBatchDims(of_x), attr::kLhsContractingDims({summed}),
                           attr::kRhsBatchDims(of_y), attr::kRhsContractingDims({1})}));
}

Instruction* Sort(Chain& c, Instruction* x) {
  Instruction* y = c.Partner(x);
  const int64_t d = c.AnyDimension(x);
  Instruction* sorted =
      c.b.Op(Opcode::kSort, {x, y}, {attr::kDimensions({d}), attr::kIsStable(true)},
             {Comparator(c, 2, c.random.Choose({Comparison::kLt, Comparison::kGt}))});
  return c.b.Element(sorted, c.random.Between(0, 1));
}

Instruction* TopK(Chain& c, Instruction* x) {
  // The order of -0 and 0 would show in the indices, and the engines need not agree on that sign.
  Instruction* keys = c.b.Convert(x, kS32);
  const int64_t k = c.random.Between(1, x->dims().back());
  Instruction* top = c.b.Op(Opcode::kTopK, {keys}, {attr::kK(k)});
  return Tame(c.b, c.b.Convert(c.b.Element(top, c.random.Between(0, 1)), c.type));
}

// Adds a static dimension of size 1, and drops those that there were.
Instruction* MoveOnes(Chain& c, Instruction* x) {
  const int64_t position = c.AnyDimension(x);
  DimVector dims;
  DimMask dynamic = 0;
  for (int d = 0; d < x->rank(); ++d) {
    if (d == position) dims.push_back(1);
    if (x->dims()[d] == 1 && !x->shape().is_dynamic_dim(d)) continue;
    dynamic |= DimMask{x->shape().is_dynamic_dim(d)} << dims.size();
    dims.push_back(x->dims()[d]);
  }
  if (dims.size() > kMaxChainRank) return nullptr;
  return c.b.Op(c.b.ArrayShape(c.type, dims, dynamic), Opcode::kReshape, {x});
}

Instruction* Gather(Chain& c, Instruction* x) {
  const int64_t d = c.AnyDimension(x);
  if (c.Actual(x)[d] == 0) return nullptr;
  DimVector sizes = WindowSizes(c, x);
  sizes[d] = 1;
  const int64_t count = c.random.Between(1, 5);
  return c.b.Op(Opcode::kGather, {x, c.Input({count}, c.AnyMask(1), kS32)},
                {attr::kOffsetDims(OtherDims(x->rank(), {d})), attr::kCollapsedSliceDims({d}),
                 attr::kStartIndexMap({d}), attr::kIndexVectorDim(1), attr::kSliceSizes(sizes)});
}

Instruction* Scatter(Chain& c, Instruction* x) {
  const int64_t d = c.AnyDimension(x);
  DimVector bounds = x->dims();
  bounds[d] = c.random.Between(1, 5);
  Instruction* indices = c.Input({bounds[d]}, c.AnyMask(1), kS32);
  Instruction* updates = c.Match(c.Input(bounds), d, indices, 0);
  const DimVector windows = OtherDims(x->rank(), {d});
  for (const int64_t w : windows) {
    if (x->shape().is_dynamic_dim(w)) updates = c.Poisoned(updates, w, SizeOf(c.b, x, w));
  }
  return Tame(c.b, c.b.Op(Opcode::kScatter, {x, indices, updates},
                          {attr::kUpdateWindowDims(windows), attr::kInsertedWindowDims({d}),
                           attr::kScatterDimsToOperandDims({d}), attr::kIndexVectorDim(1)},
                          {c.b.Reducer(Opcode::kAdd, c.type)}));
}

// Drops the first element along `d`, if there is one, and reverses the rest.
Instruction* Pop(Builder& b, Instruction* x, int64_t d) {
  Instruction* size = b.Max(b.Sub(SizeOf(b, x, d), b.Scalar(kS32, 1)), b.Scalar(kS32, 0));
  return WithSize(b, b.Op(Opcode::kReverse, {x}, {attr::kDimensions({d})}), d, size);
}

Shape DynamicIn(Shape shape, int64_t d) {
  return shape.WithDynamicDims(shape.dynamic_dims() | DimMask{1} << d);
}

Instruction* While(Chain& c, Instruction* x) {
  const int64_t d = c.AnyDimension(x);
  const Shape state = c.b.TupleShape({Shape::Scalar(kS32), DynamicIn(x->shape(), d)});
  Computation* condition = c.b.Callee("condition", [&](Builder& b) {
    return b.Compare(b.Element(b.Parameter(0, state), 0), Comparison::kGt, b.Scalar(kS32, 0));
  });
  Computation* body = c.b.Callee("body", [&](Builder& b) {
    Instruction* old = b.Parameter(0, state);
    return b.Tuple({b.Sub(b.Element(old, 0), b.Scalar(kS32, 1)), Pop(b, b.Element(old, 1), d)});
  });
  Instruction* init = c.b.Tuple({c.Size(c.random.Between(0, 2)), x});
  Instruction* loop = c.b.Op(Opcode::kWhile, {init}, {}, {condition, body});
  if (c.b.ok()) loop->set_shape(state);
  return c.b.Element(loop, 1);
}

Instruction* Conditional(Chain& c, Instruction* x) {
  const int64_t d = c.AnyDimension(x);
  Computation* pop =
      c.b.Callee("pop", [&](Builder& b) { return Pop(b, b.Parameter(0, x->shape()), d); });
  Computation* negate = c.b.Callee(
      "negate", [&](Builder& b) { return b.Op(Opcode::kNegate, {b.Parameter(0, x->shape())}); });
  Instruction* y =
      c.b.Op(Opcode::kConditional, {c.Size(c.random.Between(0, 1)), x, x}, {}, {pop, negate});
  if (c.b.ok()) y->set_shape(DynamicIn(x->shape(), d));
  return y;
}

constexpr Instruction* (*kRecipes[])(Chain&, Instruction*) = {AddSize,
                                                              Binary,
                                                              Broadcast,
                                                              Concatenate,
                                                              Conditional,
                                                              Convolve,
                                                              Dot,
                                                              DynamicReshape,
                                                              DynamicSlice,
                                                              Gather,
                                                              Merge,
                                                              MoveOnes,
                                                              Pad,
                                                              Pool,
                                                              Reduce,
                                                              Reverse,
                                                              Scatter,
                                                              Select,
                                                              SizeOneBroadcast,
                                                              Slice,
                                                              Sort,
                                                              Split,
                                                              TopK,
                                                              Transpose,
                                                              UpdateSlice,
                                                              While};

}  // namespace

Instruction* ApplyRecipe(Chain& c, Instruction* x) { return c.random.Choose(kRecipes)(c, x); }

}  // namespace picohlo::test
