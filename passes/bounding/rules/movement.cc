// Ops that make an array of a new shape.
#include "passes/bounding/rules/rules.h"

namespace picohlo::bounding {
namespace {

// The sizes that the last operand holds. The plain op has its declared ones, and a `?` is unknown.
SizeVector ResultSizes(Rule& r, Opcode opcode) {
  const Shape declared = r.site.op->shape();
  if (TakesSizes(r, opcode)) return r.ShapeFrom(r.site.operand_count() - 1, declared);
  SizeVector sizes;
  for (const int64_t size : declared.dims()) {
    sizes.push_back(size == kUnbounded ? kUnknown : r.s.Int(size));
  }
  return sizes;
}

// The run-time sizes in order, each followed by the product of the constants after it. A reshape
// that keeps this moves no element at the bounds.
InlineVector<int64_t, 2 * kMaxRank + 1> Skeleton(const RunTimeSizes& s, List<Size> sizes) {
  InlineVector<int64_t, 2 * kMaxRank + 1> skeleton = {1};
  for (const Size size : sizes) {
    if (s.IsConstant(size)) {
      skeleton.back() *= s.Most(size);
    } else {
      skeleton.append({size, 1});
    }
  }
  return skeleton;
}

Instruction* DynamicReshape(Rule& r, Instruction* x, List<Size> sizes, Dims bounds) {
  PerDim<Instruction*> operands = {x};
  DimMask dynamic = 0;
  for (int d = 0; d < sizes.size(); ++d) {
    operands.push_back(r.s.ValueOf(sizes[d]));
    dynamic |= DimMask{!r.s.IsConstant(sizes[d]) || r.s.Most(sizes[d]) != bounds[d]} << d;
  }
  return r.b.Op(r.b.ArrayShape(x->type(), bounds, dynamic), Opcode::kDynamicReshape, operands);
}

Size Count(Rule& r, List<Size> sizes) {
  Size count = r.s.Int(1);
  for (const Size size : sizes) count = r.s.Mul(count, size);
  return count;
}

}  // namespace

Instruction* Broadcast(Rule& r, Operand x, SizeVector& sizes, Dims mapping) {
  if (!r.site.Expect(mapping.size() == x.rank(),
                     {"the dimensions ", mapping, " do not fit ", x.x->shape()})) {
    return x.x;
  }
  DimVector kept;
  DimVector targets;
  for (int d = 0; d < x.rank(); ++d) {
    Size& size = r.At(sizes, mapping[d]);
    if (size == kUnknown) size = x.sizes[d];
    if (x.sizes[d] == r.s.Int(1) && size != x.sizes[d]) continue;
    r.Pair(x.sizes[d], size);
    kept.push_back(d);
    targets.push_back(mapping[d]);
  }
  if (!r.site.Expect(!sizes.Contains(kUnknown), {"nothing gives the sizes of its result"})) {
    return x.x;
  }
  Instruction* result = r.Fit(x);
  if (kept.size() < x.rank() && r.b.ok()) {
    result = r.b.Reshape(r.s.AtBounds(result), Pick(result->dims(), kept));
  }
  return r.s.WithSizes(r.b.Broadcast(result, r.s.Bounds(sizes), targets), sizes, 0);
}

Value* BoundBroadcast(Rule& r, Opcode opcode) {
  Operand* x = r.TakeOf(TakesSizes(r, opcode) ? 2 : 1, 1);
  if (x == nullptr) return nullptr;
  SizeVector sizes = ResultSizes(r, opcode);
  Instruction* result = Broadcast(r, *x, sizes, r.Get(attr::kDimensions));
  return r.Give(result, sizes);
}

Value* BoundGenerator(Rule& r, Opcode opcode) {
  const int count = Info(opcode).arity;
  if (!r.site.ExpectOperands(count + 1)) return nullptr;
  const SizeVector sizes = r.ShapeFrom(count, r.site.op->shape());
  const Shape shape = r.b.ArrayShape(r.site.op->type(), r.s.Bounds(sizes));
  return r.Give(r.site.Emit(opcode, count, shape), sizes);
}

Value* BoundConcatenate(Rule& r, Opcode opcode) {
  const int count = r.site.operand_count();
  Operand* operands = r.Take(0, count);
  const Dims axes = r.Get(attr::kDimensions);
  if (!r.site.Expect(axes.size() == 1, {"it must have one dimension"})) return nullptr;
  r.PairAll(operands, count, axes[0]);
  Instruction* result = r.EmitFitted(opcode, operands, count);
  if (!r.b.ok()) return nullptr;
  SizeVector sizes = operands[0].sizes;
  Size& total = sizes[axes[0]];
  for (int i = 1; i < count; ++i) total = r.s.Add(total, operands[i].sizes[axes[0]]);
  return r.Give(result, sizes, DimMask{1} << axes[0]);
}

// It pads by the most that either end may need, and takes a window of that.
Value* BoundPad(Rule& r, Opcode opcode) {
  RunTimeSizes& s = r.s;
  const bool takes_sizes = TakesSizes(r, opcode);
  Operand* x = r.TakeOf(takes_sizes ? 5 : 2, 2);
  if (x == nullptr) return nullptr;
  SizeVector amounts[3];
  for (int i = 0; i < 3 && takes_sizes; ++i) amounts[i] = r.SizesFrom(2 + i, x->rank());
  for (const PadDim& padding : takes_sizes ? List<PadDim>() : r.Get(attr::kPadding)) {
    amounts[0].push_back(s.Int(padding.low));
    amounts[1].push_back(s.Int(padding.high));
    amounts[2].push_back(s.Int(padding.interior));
  }
  PerDim<PadDim> most;
  SizeVector starts;
  SizeVector sizes;
  DimMask exposed = 0;
  for (int d = 0; d < x->rank(); ++d) {
    const Size low = r.At(amounts[0], d);
    const Size high = r.At(amounts[1], d);
    const Size interior = r.At(amounts[2], d);
    if (!s.IsConstant(interior)) return r.Refuse("its interior padding");
    most.push_back(
        {std::max<int64_t>(s.Most(low), 0), std::max<int64_t>(s.Most(high), 0), s.Most(interior)});
    starts.push_back(s.Sub(s.Int(most[d].low), low));
    sizes.push_back(s.Add(s.Dilated(x->sizes[d], s.Most(interior) + 1), s.Add(low, high)));
    exposed |= DimMask{most[d].high > 0} << d;
  }
  Instruction* padded = r.b.Pad(r.Filled(*x, exposed, x[1].x), x[1].x, most);
  return r.Give(r.Window(padded, starts, sizes), sizes);
}

Value* BoundReshape(Rule& r, Opcode opcode) {
  RunTimeSizes& s = r.s;
  Operand* x = r.TakeOf(TakesSizes(r, opcode) ? 2 : 1, 1);
  if (x == nullptr) return nullptr;
  const SizeVector sizes = ResultSizes(r, opcode);
  r.site.Expect(!sizes.Contains(kUnknown), {"nothing gives the sizes of its result"});
  const Shape shape = r.b.ArrayShape(x->x->type(), s.Bounds(sizes));
  if (!r.b.ok()) return nullptr;
  if (Skeleton(s, x->sizes) == Skeleton(s, sizes)) {
    return r.Give(r.b.Reshape(r.AtBounds(*x), shape.dims()), sizes);
  }
  const int64_t from = x->x->shape().element_count();
  const int64_t to = shape.element_count();
  if (from == to) return r.Give(DynamicReshape(r, x->x, sizes, shape.dims()), sizes);
  // HLO's reshape keeps the number of elements at the bounds, so it changes in a flat array.
  const Size wanted = Count(r, sizes);
  const Size count = s.Meet(Count(r, x->sizes), wanted);
  Instruction* flat = s.Resized(DynamicReshape(r, x->x, {count}, {from}), {to});
  return r.Give(DynamicReshape(r, s.SetSize(flat, 0, s.ValueOf(count)), sizes, shape.dims()),
                sizes);
}

}  // namespace picohlo::bounding
