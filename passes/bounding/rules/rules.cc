// The choice of a rule, and what all rules share.
#include "passes/bounding/rules/rules.h"

#include "hlo/unrefined/decoding.h"

namespace picohlo::bounding {
namespace {

constexpr const char* kRemedy =
    ". Specialize the module to each size instead: give the inputs' shapes, and no bound";

struct Entry {
  Opcode opcode;
  Value* (*rule)(Rule&, Opcode);
  // The dynamic form, if there is one.
  std::string_view name = {};
};

Value* RefuseBits(Rule& r, Opcode /*opcode*/) { return r.Refuse("an array of random bits"); }

constexpr Entry kRules[] = {
    {Opcode::kBitcastConvert, BoundAligned},
    {Opcode::kBroadcast, BoundBroadcast, unrefined::kBroadcast},
    {Opcode::kCholesky, BoundTriangular},
    {Opcode::kConcatenate, BoundConcatenate},
    {Opcode::kConvolution, BoundConvolution, unrefined::kConvolution},
    {Opcode::kDot, BoundDot},
    {Opcode::kDynamicSlice, BoundDynamicSlice},
    {Opcode::kDynamicUpdateSlice, BoundDynamicUpdateSlice},
    {Opcode::kFft, BoundAligned},
    {Opcode::kGather, BoundGather, unrefined::kGather},
    {Opcode::kIota, BoundGenerator, unrefined::kIota},
    {Opcode::kMap, BoundAligned},
    {Opcode::kPad, BoundPad, unrefined::kPad},
    {Opcode::kReduce, BoundAligned},
    {Opcode::kReduceWindow, BoundReduceWindow, unrefined::kReduceWindow},
    {Opcode::kReshape, BoundReshape, unrefined::kReshape},
    {Opcode::kReverse, BoundAligned},
    {Opcode::kRng, BoundGenerator, unrefined::kRng},
    {Opcode::kRngBitGenerator, RefuseBits, unrefined::kRngBitGenerator},
    {Opcode::kScatter, BoundScatter},
    {Opcode::kSelectAndScatter, BoundSelectAndScatter},
    {Opcode::kSlice, BoundSlice, unrefined::kSlice},
    {Opcode::kSort, BoundAligned},
    {Opcode::kTopK, BoundTopK, unrefined::kTopK},
    {Opcode::kTopK, BoundApproxTopK, unrefined::kApproxTopK},
    {Opcode::kTranspose, BoundAligned},
    {Opcode::kTriangularSolve, BoundTriangular},
};

}  // namespace

Value* ApplyRule(refinement::Site& site, RunTimeSizes& sizes, Values& values) {
  TempArena temp(site.b->arena());
  Rule r(site, sizes, values, temp);
  std::string_view name = unrefined::NameOf(*site.op);
  if (name.empty()) {
    site.attributes.append(site.op->attributes());
    return BoundElementwise(r, site.op->opcode());
  }
  if (unrefined::TakePrefix(name, unrefined::kSizedCall)) return BoundSizedCall(r, name);
  const std::optional<Opcode> opcode = OpcodeNamed(name);
  const bool is_elementwise = opcode && IsElementwise(*opcode);
  const Entry* entry = std::find_if(std::begin(kRules), std::end(kRules), [&](const Entry& row) {
    return row.name == name || row.opcode == opcode;
  });
  if (entry == std::end(kRules) && !is_elementwise) return nullptr;
  r.b.Update(unrefined::DecodeAttributes(*site.op, site.attributes, site.numbers));
  if (!r.b.ok()) return nullptr;
  return is_elementwise ? BoundElementwise(r, *opcode) : entry->rule(r, entry->opcode);
}

Operand* Rule::Take(int first, int count) {
  if (!site.Expect(count > 0 && first + count <= site.operand_count(),
                   {"it has too few operands"})) {
    return nullptr;
  }
  auto* operands = temp.NewArray<Operand>(count);
  for (int i = 0; i < count && b.ok(); ++i) {
    Value& value = site.value(first + i);
    site.Expect(value.shape.is_array(), {"operand ", first + i, " is not an array"});
    const SizeVector sizes = values.SizesOf(value);
    operands[i] = {site.operand(first + i), sizes, sizes};
  }
  return b.ok() ? operands : nullptr;
}

List<Size> Rule::Contents(int operand, int count) {
  const Value& value = site.value(operand);
  const Shape shape = value.shape;
  const bool fits = IsInteger(shape.type()) && shape.is_static() && shape.element_count() == count;
  Size* contents = temp.NewArray<Size>(count);
  if (!site.Expect(fits, {"operand ", operand, " is ", shape, ", expected ", count, " integers"})) {
    return {};
  }
  for (int i = 0; i < count; ++i) contents[i] = values.ContentOf(value, i);
  return {contents, count};
}

List<Size> Rule::SizesFrom(int operand, int count) {
  const List<Size> contents = Contents(operand, count);
  if (!contents.Contains(kUnknown)) return contents;
  b.Update(b.Fail(StatusCode::kFailedPrecondition,
                  {"operand ", operand,
                   " cannot be bounded: it does not follow from the inputs' "
                   "sizes, or does not fit in s32",
                   kRemedy}));
  return {};
}

SizeVector Rule::ShapeFrom(int operand, Shape declared) {
  const Shape sizes = site.value(operand).shape;
  const int64_t rank = declared.is_unranked() && sizes.rank() == 1 ? sizes.dim(0) : declared.rank();
  return SizesFrom(operand, static_cast<int>(std::min<int64_t>(rank, kMaxRank)));
}

Instruction* Rule::ElementOf(Instruction* array, int64_t i) {
  if (array->rank() == 0) return array;
  return b.Reshape(b.SliceInDim(b.Reshape(array, {array->shape().element_count()}), 0, i, i + 1),
                   {});
}

Size& Rule::At(SizeVector& sizes, int64_t d) {
  const bool exists = d >= 0 && d < sizes.size();
  site.Expect(exists, {"an array of rank ", sizes.size(), " has no dimension ", d});
  return exists ? sizes[d] : spare_;
}

SizeVector Rule::Pick(SizeVector& sizes, Dims dimensions) {
  SizeVector picked;
  for (const int64_t d : dimensions) picked.push_back(At(sizes, d));
  return picked;
}

void Rule::Pair(Operand& x, Dims of_x, Operand& y, Dims of_y) {
  site.Expect(of_x.size() == of_y.size(), {"the dimensions ", of_x, " do not go with ", of_y});
  for (int i = 0; i < of_x.size() && b.ok(); ++i) Pair(At(x.sizes, of_x[i]), At(y.sizes, of_y[i]));
}

void Rule::PairAll(Operand* operands, int count, int64_t except) {
  // The second round hands what the first operand has learnt to the others.
  for (int i = 1; i < 2 * count; ++i) {
    Operand& other = operands[i % count];
    Pair(operands[0], OtherDims(operands[0].rank(), {except}), other,
         OtherDims(other.rank(), {except}));
  }
}

Instruction* Rule::Fit(const Operand& x) {
  DimMask changed = 0;
  for (int d = 0; d < x.rank(); ++d) changed |= DimMask{x.sizes[d] != x.present[d]} << d;
  return changed != 0 ? s.WithSizes(x.x, x.sizes, changed) : x.x;
}

Instruction* Rule::Window(Instruction* x, List<Size> starts, List<Size> spans, Dims strides) {
  x = s.AtBounds(x);
  if (!b.ok()) return x;
  // Constant starts are taken first, so that only what may be needed is padded and moved.
  PerDim<SliceDim> fixed;
  PerDim<SliceDim> steps;
  DimVector room;
  PerDim<Instruction*> offsets;
  bool moves = false;
  for (int d = 0; d < x->rank(); ++d) {
    const int64_t bound = x->dims()[d];
    const int64_t span = s.Most(spans[d]);
    const int64_t last = std::clamp<int64_t>(s.Most(starts[d]), 0, bound);
    const bool is_fixed = s.IsConstant(starts[d]);
    fixed.push_back({is_fixed ? last : 0, std::min(last + span, bound)});
    room.push_back(is_fixed ? span : last + span);
    offsets.push_back(s.ValueOf(is_fixed ? s.Int(0) : starts[d]));
    steps.push_back({0, span, strides.empty() ? 1 : strides[d]});
    moves |= !is_fixed;
  }
  const DimVector all_dims = Sequence(x->rank());
  if (std::any_of(all_dims.begin(), all_dims.end(),
                  [&](int64_t d) { return fixed[d].limit - fixed[d].start != x->dims()[d]; })) {
    x = b.Slice(x, fixed);
  }
  x = s.Resized(x, room);
  if (moves) x = b.DynamicSlice(x, offsets, s.Bounds(spans));
  return std::all_of(strides.begin(), strides.end(), [](int64_t stride) { return stride == 1; })
             ? x
             : b.Slice(x, steps);
}

Instruction* Rule::Emit(Opcode opcode, List<Instruction*> operands) {
  const Shape declared = site.op->shape();
  return b.Op(declared.is_array() ? Shape::Scalar(declared.type()) : Shape(), opcode, operands,
              site.attributes, site.callees);
}

Instruction* Rule::EmitFitted(Opcode opcode, const Operand* operands, int count) {
  Vector<Instruction*> fitted(temp);
  for (int i = 0; i < count; ++i) fitted.push_back(Fit(operands[i]));
  return Emit(opcode, fitted);
}

Value* Rule::GiveArray(Instruction* x, SizeVector sizes, DimMask changed, Shape declared) {
  for (int d = 0; d < sizes.size() && d < declared.rank(); ++d) {
    if (!declared.is_dynamic_dim(d)) sizes[d] = s.Meet(sizes[d], s.Int(declared.dim(d)));
  }
  return values.Array(s.WithSizes(x, sizes, changed), sizes);
}

Value* Rule::Give(Instruction* x, SizeVector sizes, DimMask changed) {
  const Shape declared = site.op->shape();
  if (!site.Expect(x->shape().tuple_size() == declared.tuple_size(),
                   {"its result is ", x->shape(), ", not ", declared})) {
    return nullptr;
  }
  if (!x->shape().is_tuple()) return GiveArray(x, sizes, changed, declared);
  Vector<Value*> elements(temp);
  for (int i = 0; i < declared.tuple_size(); ++i) {
    elements.push_back(GiveArray(b.Element(x, i), sizes, changed, declared.element(i)));
  }
  return values.Tuple(elements);
}

Value* Rule::Refuse(std::string_view what, std::string_view name) {
  b.Update(Unimplemented(b, what, name, " cannot have a size that is only bounded", kRemedy));
  return nullptr;
}

}  // namespace picohlo::bounding
