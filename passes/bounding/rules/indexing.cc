// Ops that take or put slices. Their starts are clamped against the actual sizes.
#include "passes/bounding/rules/rules.h"
#include "passes/dynamic/support/size_builder.h"

namespace picohlo::bounding {
namespace {

// The greatest start at which a slice fits.
Size LastStart(Rule& r, Size length, Size size) {
  r.s.RequireAtMost(length, size, "a slice must fit, but its size and the array's are");
  return r.s.Sub(size, length);
}

Instruction* Signed(Rule& r, Instruction* indices) {
  dynamic::SizeBuilder b(r.b);
  indices = b.Signed(indices);
  r.b.Update(b.status());
  return indices;
}

// Element `i` of an operand, which need not be a size, clamped to 0..last.
Size ClampedStart(Rule& r, int operand, int64_t i, Size last) {
  RunTimeSizes& s = r.s;
  if (s.Most(last) <= 0 || !r.b.ok()) return s.Int(0);
  const Size known = r.values.ContentOf(r.site.value(operand), i);
  if (known != kUnknown) return s.Min(s.Max(known, s.Int(0)), last);
  Instruction* start = Signed(r, r.ElementOf(r.site.operand(operand), i));
  start = r.b.Op(Opcode::kClamp, {r.b.Scalar(start->type(), 0), start,
                                  r.b.Convert(s.ValueOf(last), start->type())});
  return s.Variable(start, {0, s.Most(last)});
}

// The operands from `first` on are a scalar for each dimension.
SizeVector ClampedStarts(Rule& r, int first, SizeVector lengths, const Operand& x) {
  SizeVector starts;
  r.site.ExpectOperands(first + x.rank());
  for (int d = 0; d < x.rank() && r.b.ok(); ++d) {
    r.Contents(first + d, 1);
    starts.push_back(ClampedStart(r, first + d, 0, LastStart(r, r.At(lengths, d), x.sizes[d])));
  }
  return starts;
}

SizeVector Constants(Rule& r, Dims numbers) {
  SizeVector sizes;
  for (const int64_t number : numbers) sizes.push_back(r.s.Int(number));
  return sizes;
}

// Reads the operands of StableHLO's real_dynamic_slice.
void ReadSlice(Rule& r, const Operand& x, SizeVector& starts, SizeVector& spans, DimVector& steps) {
  for (const Size stride : r.SizesFrom(3, x.rank())) {
    if (!r.s.IsConstant(stride)) r.Refuse("its stride");
    steps.push_back(r.s.Most(stride));
  }
  if (const Value* extents = FindExtents(r.site)) {
    r.Contents(1, x.rank());
    for (int d = 0; d < x.rank() && r.b.ok(); ++d) {
      spans.push_back(r.values.ContentOf(*extents, d));
      if (spans[d] == kUnknown) r.SizesFrom(2, x.rank());
      starts.push_back(ClampedStart(r, 1, d, LastStart(r, spans[d], x.sizes[d])));
    }
    return;
  }
  starts = r.SizesFrom(1, x.rank());
  const List<Size> limits = r.SizesFrom(2, x.rank());
  for (int d = 0; d < x.rank() && r.b.ok(); ++d) spans.push_back(r.s.Sub(limits[d], starts[d]));
}

// A gather with one index vector is a slice, which is how JAX writes `x[1:]`.
Instruction* GatherOne(Rule& r, const Operand& x, List<Size> lengths, List<Size> lasts) {
  const Dims index_map = r.Get(attr::kStartIndexMap);
  SizeVector starts = SizeVector::Filled(x.rank(), r.s.Int(0));
  r.Contents(1, index_map.size());
  for (int i = 0; i < index_map.size() && r.b.ok(); ++i) {
    starts[index_map[i]] = ClampedStart(r, 1, i, lasts[index_map[i]]);
  }
  return r.Window(x.x, starts, lengths);
}

// The slices are as long as their bounds, and the operand has room for that after any start.
Instruction* GatherMany(Rule& r, const Operand* operands, List<Size> lengths, List<Size> lasts) {
  Builder& b = r.b;
  const Dims index_map = r.Get(attr::kStartIndexMap);
  DimVector room = r.s.Bounds(operands[0].sizes);
  PerDim<Instruction*> limits;
  bool needs_limits = false;
  for (int d = 0; d < room.size(); ++d) {
    const int64_t last = index_map.Contains(d) ? r.s.Most(lasts[d]) : 0;
    room[d] = std::max(room[d], last + r.s.Most(lengths[d]));
  }
  for (const int64_t d : index_map) {
    limits.push_back(b.Reshape(r.s.ValueOf(lasts[d]), {1}));
    needs_limits |= r.s.Least(lasts[d]) < room[d] - r.s.Most(lengths[d]);
  }
  Instruction* indices = r.AtBounds(operands[1]);
  if (needs_limits) {
    indices = Signed(r, indices);
    Instruction* all = b.Convert(b.Concatenate(limits, 0), indices->type());
    indices = b.Min(indices, limits.size() == 1 ? b.Broadcast(b.Reshape(all, {}), indices->dims())
                                                : b.Broadcast(all, indices->dims(),
                                                              {r.Get(attr::kIndexVectorDim)}));
  }
  const DimVector slice_sizes = r.s.Bounds(lengths);
  r.site.attributes.append({attr::kSliceSizes(slice_sizes), attr::kIndicesAreSorted(false)});
  return r.Emit(Opcode::kGather, {r.s.Resized(r.Fit(operands[0]), room), indices});
}

// The dimensions of the indices but for the index vector, whose size must be a constant.
DimVector IndexDims(Rule& r, const Operand& indices) {
  const int64_t d = r.Get(attr::kIndexVectorDim);
  if (d >= 0 && d < indices.rank() && !r.s.IsConstant(indices.sizes[d]))
    r.Refuse("an index vector");
  return OtherDims(indices.rank(), {d});
}

}  // namespace

Value* BoundSlice(Rule& r, Opcode opcode) {
  RunTimeSizes& s = r.s;
  const bool takes_sizes = TakesSizes(r, opcode);
  Operand* x = r.TakeOf(takes_sizes ? 4 : 1, 1);
  if (x == nullptr) return nullptr;
  SizeVector starts;
  SizeVector spans;
  DimVector strides;
  if (takes_sizes) ReadSlice(r, *x, starts, spans, strides);
  for (const SliceDim& range : takes_sizes ? List<SliceDim>() : r.Get(attr::kSlice)) {
    starts.push_back(s.Int(range.start));
    spans.push_back(s.Sub(s.Int(range.limit), starts.back()));
    strides.push_back(range.stride);
  }
  const bool is_clamped = takes_sizes && FindExtents(r.site) != nullptr;
  SizeVector sizes;
  r.site.Expect(spans.size() == x->rank(), {"it does not have the rank of ", x->x->shape()});
  for (int d = 0; d < x->rank() && r.b.ok(); ++d) {
    if (!r.site.Expect(strides[d] >= 1, {"it cannot have the strides ", strides})) break;
    s.RequireAtMost(s.Int(0), s.Min(starts[d], spans[d]), "a slice cannot be negative, but has");
    if (!is_clamped) LastStart(r, s.Add(starts[d], spans[d]), x->sizes[d]);
    sizes.push_back(s.Over(s.Plus(spans[d], strides[d] - 1), strides[d]));
  }
  return r.Give(r.Window(x->x, starts, spans, strides), sizes);
}

Value* BoundDynamicSlice(Rule& r, Opcode /*opcode*/) {
  Operand* x = r.Take(0, 1);
  if (x == nullptr) return nullptr;
  const SizeVector sizes = Constants(r, r.Get(attr::kDynamicSliceSizes));
  return r.Give(r.Window(x->x, ClampedStarts(r, 1, sizes, *x), sizes), sizes);
}

Value* BoundDynamicUpdateSlice(Rule& r, Opcode /*opcode*/) {
  Operand* operands = r.Take(0, 2);
  if (operands == nullptr) return nullptr;
  if (const Value* masked = r.values.Masked(r.site.value(1));
      r.b.ok() && masked->instruction != nullptr) {
    operands[1].x = masked->instruction;
  }
  const Operand& x = operands[0];
  Operand& update = operands[1];
  PerDim<Instruction*> starts;
  for (const Size start : ClampedStarts(r, 2, update.sizes, x))
    starts.push_back(r.s.ValueOf(start));
  for (int d = 0; d < x.rank() && r.b.ok(); ++d) {
    // Where the update is the whole dimension, its padding may as well be written.
    const Size bound = r.s.Int(r.s.Most(x.sizes[d]));
    update.sizes[d] = update.sizes[d] == x.sizes[d] ? bound : r.s.Min(update.sizes[d], bound);
  }
  Instruction* whole = r.AtBounds(x);
  return r.Give(r.b.DynamicUpdateSlice(whole, r.Fit(update), starts), x.sizes);
}

Value* BoundGather(Rule& r, Opcode opcode) {
  const bool takes_sizes = TakesSizes(r, opcode);
  Operand* operands = r.TakeOf(takes_sizes ? 3 : 2, 2);
  if (operands == nullptr) return nullptr;
  Operand& x = operands[0];
  Operand& indices = operands[1];
  const Dims batching = r.Get(attr::kOperandBatchingDims);
  const Dims offsets = r.Get(attr::kOffsetDims);
  r.Pair(x, batching, indices, r.Get(attr::kStartIndicesBatchingDims));
  SizeVector lengths =
      takes_sizes ? SizeVector(r.SizesFrom(2, x.rank())) : Constants(r, r.Get(attr::kSliceSizes));
  SizeVector lasts;
  for (int d = 0; d < x.rank(); ++d) {
    lasts.push_back(batching.Contains(d) ? r.s.Int(0) : LastStart(r, r.At(lengths, d), x.sizes[d]));
  }
  r.Pick(lasts, r.Get(attr::kStartIndexMap));
  r.site.Expect(lengths.size() == x.rank(), {"its slices do not have the rank of ", x.x->shape()});
  SizeVector windows =
      r.Pick(lengths, OtherDims(x.rank(), r.Get(attr::kCollapsedSliceDims), batching));
  SizeVector rows = r.Pick(indices.sizes, IndexDims(r, indices));
  if (!r.site.Expect(windows.size() + rows.size() <= kMaxRank,
                     {"rank is above the limit of ", kMaxRank}))
    return nullptr;
  SizeVector sizes;
  for (int d = 0, taken = 0; d < windows.size() + rows.size(); ++d) {
    sizes.push_back(offsets.Contains(d) ? r.At(windows, taken++) : r.At(rows, d - taken));
  }
  if (!r.b.ok()) return nullptr;
  const Size one = r.s.Int(1);
  if (!batching.empty() ||
      std::any_of(rows.begin(), rows.end(), [&](Size size) { return size != one; })) {
    return r.Give(GatherMany(r, operands, lengths, lasts), sizes);
  }
  return r.Give(r.b.Reshape(GatherOne(r, x, lengths, lasts), r.s.Bounds(sizes)), sizes);
}

Value* BoundScatter(Rule& r, Opcode opcode) {
  const int count = r.site.operand_count() / 2;
  Operand* operands = r.TakeOf(2 * count + 1, count > 0 ? 2 * count + 1 : 0);
  if (operands == nullptr) return nullptr;
  Operand& x = operands[0];
  Operand& indices = operands[count];
  Operand* updates = operands + count + 1;
  const Dims batching = r.Get(attr::kInputBatchingDims);
  const Dims windows = r.Get(attr::kUpdateWindowDims);
  // A size may have to pass from the updates to the indices, to one input, and to the others.
  for (int round = 0; round < 3; ++round) {
    r.PairAll(operands, count);
    r.PairAll(updates, count);
    r.Pair(x, batching, indices, r.Get(attr::kScatterIndicesBatchingDims));
    r.Pair(indices, IndexDims(r, indices), *updates, OtherDims(updates->rank(), windows));
  }
  SizeVector limits =
      r.Pick(x.sizes, OtherDims(x.rank(), r.Get(attr::kInsertedWindowDims), batching));
  for (int i = 0; i < windows.size(); ++i) {
    const Size limit = r.At(limits, i);
    const Size length = r.At(updates->sizes, windows[i]);
    LastStart(r, length, limit);
    const Size fitting = r.s.Min(length, r.s.Int(r.s.Most(limit)));
    for (int j = 0; j < count; ++j) r.At(updates[j].sizes, windows[i]) = fitting;
  }
  return r.Give(r.EmitFitted(opcode, operands, 2 * count + 1), x.sizes);
}

}  // namespace picohlo::bounding
