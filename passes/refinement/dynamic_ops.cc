// The static forms of ops whose sizes are operands. Each rule may give null after an error.
#include "hlo/base/numbered_text.h"
#include "hlo/expand/broadcast_in_dim.h"
#include "hlo/text/characters.h"
#include "hlo/text/write_text.h"
#include "hlo/types/broadcast.h"
#include "hlo/unrefined/decoding.h"
#include "passes/refinement/site.h"

namespace picohlo::refinement {
namespace {

Instruction* ElementOf(Builder& b, Instruction* vector, int i) {
  return b.Reshape(b.SliceInDim(vector, 0, i, i + 1), {});
}

Instruction* SizeFrom(Builder& b, Instruction* sizes, int i) {
  return b.Convert(ElementOf(b, sizes, i), ElementType::kS32);
}

Instruction* SetSize(Builder& b, Instruction* x, int64_t dim, Instruction* size) {
  return b.Op(Opcode::kSetDimensionSize, {x, size}, {attr::kDimensions({&dim, 1})});
}

bool HasBounds(Shape shape) { return shape.is_bounded() && !shape.is_static(); }

// A size that turned out to be known, where a bound is declared: the op's users expect the bound.
Instruction* Widen(Builder& b, Instruction* x, Shape declared) {
  for (int d = 0; b.ok() && d < declared.rank() && declared.rank() == x->rank(); ++d) {
    const int64_t size = x->dims()[d];
    if (!declared.is_dynamic_dim(d) || x->shape().is_dynamic_dim(d) || size > declared.dim(d))
      continue;
    PerDim<PadDim> padding = PerDim<PadDim>::Filled(x->rank(), {});
    padding[d].high = declared.dim(d) - size;
    x = b.Pad(x, b.Scalar(x->type(), 0), padding);
    x = SetSize(b, x, d, b.ScalarFromBits(ElementType::kS32, size));
  }
  return x;
}

// The array whose dimensions operand `i` holds. A declared bound will do if they are not known, and
// must if the first operand has bounds itself.
Shape ShapeFrom(Site& site, int i, Shape declared) {
  if (!site.Expect(declared.is_array(), {"its result ", declared, " is not an array"})) return {};
  if (declared.is_bounded() && (!site.value(i).is_known() || HasBounds(site.value(0).shape)))
    return declared;
  const Shape sizes = site.value(i).shape;
  const int64_t rank = declared.is_unranked() && sizes.rank() == 1 ? sizes.dim(0) : declared.rank();
  const Dims dims = site.Known(i, static_cast<int>(rank <= kMaxRank ? rank : kMaxRank));
  site.Expect(!dims.Contains(kUnbounded), {"the dimensions ", dims, " have a negative size"});
  return site.b->ArrayShape(declared.type(), dims);
}

// `x` is at the bounds of `shape`, and the last operand has its sizes.
Instruction* WithSizes(Site& site, Instruction* x, Shape shape) {
  for (int d = 0; d < shape.rank(); ++d) {
    if (!shape.is_dynamic_dim(d)) continue;
    x = SetSize(*site.b, x, d, SizeFrom(*site.b, site.operand(site.operand_count() - 1), d));
  }
  return x;
}

Instruction* Broadcast(Site& site) {
  if (!site.ExpectOperands(2)) return nullptr;
  const Shape shape = ShapeFrom(site, 1, site.op->shape());
  return WithSizes(site,
                   BroadcastInDim(*site.b, site.operand(0), shape.WithDynamicDims(0),
                                  site.Get(attr::kDimensions)),
                   shape);
}

Instruction* Generate(Site& site, Opcode opcode) {
  const int count = Info(opcode).arity;
  if (!site.ExpectOperands(count + 1)) return nullptr;
  const Shape shape = ShapeFrom(site, count, site.op->shape());
  return WithSizes(site, site.Emit(opcode, count, shape.WithDynamicDims(0)), shape);
}

Instruction* Iota(Site& site) { return Generate(site, Opcode::kIota); }
Instruction* Rng(Site& site) { return Generate(site, Opcode::kRng); }

Instruction* RngBitGenerator(Site& site) {
  const Shape declared = site.op->shape();
  if (!site.ExpectOperands(2) ||
      !site.Expect(declared.tuple_size() == 2, {"it must have 2 results"}))
    return nullptr;
  const Shape bits = ShapeFrom(site, 1, declared.element(1));
  Builder& b = *site.b;
  Instruction* pair = site.Emit(Opcode::kRngBitGenerator, 1,
                                b.TupleShape({site.value(0).shape, bits.WithDynamicDims(0)}));
  if (!HasBounds(declared.element(1))) return pair;
  return b.Tuple({b.Element(pair, 0),
                  Widen(b, WithSizes(site, b.Element(pair, 1), bits), declared.element(1))});
}

Instruction* Reshape(Site& site) {
  if (!site.ExpectOperands(2)) return nullptr;
  const Shape shape = ShapeFrom(site, 1, site.op->shape());
  if (shape.dynamic_dims() == 0) return site.Emit(Opcode::kReshape, 1, shape);
  PerDim<Instruction*> operands = {site.operand(0)};
  for (int d = 0; d < shape.rank(); ++d) operands.push_back(SizeFrom(*site.b, site.operand(1), d));
  return site.b->Op(shape, Opcode::kDynamicReshape, operands);
}

Instruction* Gather(Site& site) {
  if (!site.ExpectOperands(3)) return nullptr;
  site.attributes.push_back(attr::kSliceSizes(site.Known(2, site.value(0).shape.rank())));
  return site.Emit(Opcode::kGather, 2);
}

Instruction* TopK(Site& site) {
  if (!site.ExpectOperands(2)) return nullptr;
  for (const int64_t k : site.Known(1, 1)) site.attributes.push_back(attr::kK(k));
  return site.Emit(Opcode::kTopK, 1);
}

Instruction* ApproxTopK(Site& site) {
  const int count = site.operand_count() / 2;
  if (!site.ExpectOperands(2 * count + 1)) return nullptr;
  const Dims k = site.Known(2 * count, 1);
  Builder& b = *site.b;
  Instruction* sorted = site.Emit(Opcode::kSort, count);
  site.operands.clear();
  for (int i = 0; i < count && b.ok(); ++i) {
    site.operands.push_back(
        b.SliceInDim(count == 1 ? sorted : b.Element(sorted, i), sorted->dimensions()[0], 0, k[0]));
  }
  return count == 1 && b.ok() ? site.operands[0] : b.Tuple(site.operands);
}

Instruction* Pad(Site& site) {
  if (!site.ExpectOperands(5)) return nullptr;
  const int rank = site.value(0).shape.rank();
  const Dims low = site.Known(2, rank);
  const Dims high = site.Known(3, rank);
  const Dims interior = site.Known(4, rank);
  PerDim<PadDim> padding;
  for (int d = 0; d < rank && site.b->ok(); ++d) padding.push_back({low[d], high[d], interior[d]});
  return site.b->Pad(site.operand(0), site.operand(1), padding);
}

// Whether they are one expression, perhaps written twice. It looks at `budget` ops at most.
bool IsSameExpression(const Instruction* a, const Instruction* b, int depth, int& budget) {
  constexpr int kMaxDepth = 8;
  if (a == b) return true;
  if (--budget < 0 || depth == kMaxDepth || a->opcode() != b->opcode() ||
      a->shape() != b->shape() || a->shape().element_count() > kMaxRank ||
      a->operand_count() != b->operand_count() || a->Is(Opcode::kCustomCall) ||
      !a->callees().empty() || a->has_side_effect() || a->attributes() != b->attributes()) {
    return false;
  }
  for (int i = 0; i < a->operand_count(); ++i) {
    if (--budget < 0 || !IsSameExpression(a->operand(i), b->operand(i), depth + 1, budget))
      return false;
  }
  return true;
}

// The starts are not known, but the sizes are, or else their bounds.
Instruction* SliceAtRunTime(Site& site, Dims strides) {
  Builder& b = *site.b;
  const Shape declared = site.op->shape();
  const Value* extents = FindExtents(site);
  Instruction* x = site.operand(0);
  if (!site.Expect(declared.rank() == x->rank() && site.value(1).shape.dims() == Dims{x->rank()},
                   {"its result and its starts do not fit ", x->shape()})) {
    return nullptr;
  }
  if (extents == nullptr && !declared.is_bounded()) {
    site.Known(1, x->rank());
    site.Known(2, x->rank());
  }
  DimVector sizes;
  PerDim<Instruction*> starts;
  PerDim<SliceDim> ranges;
  PerDim<PadDim> room;
  const DimMask dynamic = extents == nullptr ? declared.dynamic_dims() : 0;
  for (int d = 0; d < x->rank() && b.ok(); ++d) {
    const bool is_dynamic = (dynamic >> d & 1) != 0;
    int64_t size = extents != nullptr ? extents->literal().GetInteger(d) : declared.dim(d);
    const bool is_modest = strides[d] >= 1 && (size <= 1 || strides[d] <= kMaxElements / size);
    if (!site.Expect(is_modest && (strides[d] == 1 || !is_dynamic),
                     {"it cannot have the strides ", strides}))
      break;
    if (extents == nullptr && size > 0) size = (size - 1) * strides[d] + 1;
    sizes.push_back(size);
    starts.push_back(ElementOf(b, site.operand(1), d));
    ranges.push_back({0, size, strides[d]});
    room.push_back({.high = is_dynamic ? size : 0});
  }
  if (dynamic != 0) x = b.Pad(x, b.Scalar(x->type(), 0), room);
  x = b.Slice(b.DynamicSlice(x, starts, sizes), ranges);
  for (int d = 0; d < x->rank(); ++d) {
    if ((dynamic >> d & 1) != 0)
      x = SetSize(b, x, d, SizeFrom(b, b.Sub(site.operand(2), site.operand(1)), d));
  }
  return x;
}

Instruction* Slice(Site& site) {
  if (!site.ExpectOperands(4)) return nullptr;
  const int rank = site.value(0).shape.rank();
  const Dims strides = site.Known(3, rank);
  if (!site.value(1).is_known() || !site.value(2).is_known()) return SliceAtRunTime(site, strides);
  const Dims starts = site.Known(1, rank);
  const Dims limits = site.Known(2, rank);
  PerDim<SliceDim> ranges;
  for (int d = 0; d < rank && site.b->ok(); ++d) {
    // It was a dynamic slice, whose starts are clamped.
    const bool overhangs = starts[d] < 0 || limits[d] > site.value(0).shape.dim(d);
    if (overhangs && FindExtents(site) != nullptr) return SliceAtRunTime(site, strides);
    ranges.push_back({starts[d], limits[d], strides[d]});
  }
  return site.b->Slice(site.operand(0), ranges);
}

void ReadPadding(Site& site, int operand, PerDim<WindowDim>& window) {
  const Dims padding = site.Known(operand, 2 * window.size());
  for (int i = 0; i + 1 < padding.size(); i += 2) {
    window[i / 2].pad_low = padding[i];
    window[i / 2].pad_high = padding[i + 1];
  }
}

// The window is the kernel's size, and a third operand is its padding.
Instruction* Convolve(Site& site, int operand_count) {
  if (!site.ExpectOperands(operand_count)) return nullptr;
  PerDim<WindowDim> window = site.Get(attr::kWindow);
  const Dims kernel = site.value(1).shape.dims();
  const Dims positions = ConvDims(site.Get(attr::kDimLabels)).kernel;
  for (int d = 0; d < window.size() && d + 2 < positions.size(); ++d) {
    if (positions[d + 2] >= 0 && positions[d + 2] < kernel.size())
      window[d].size = kernel[positions[d + 2]];
  }
  if (operand_count == 3) ReadPadding(site, 2, window);
  site.attributes.push_back(attr::kWindow(window));
  return site.Emit(Opcode::kConvolution, 2);
}

Instruction* Convolution(Site& site) { return Convolve(site, 3); }

// After the arrays and initial values: sizes, strides, the two dilations, and padding.
Instruction* ReduceWindow(Site& site) {
  static constexpr int64_t WindowDim::*kColumns[] = {
      &WindowDim::size, &WindowDim::stride, &WindowDim::base_dilation, &WindowDim::window_dilation};
  const int count = site.operand_count() - 5;
  if (!site.Expect(count >= 2, {"it has too few operands"})) return nullptr;
  PerDim<WindowDim> window = PerDim<WindowDim>::Filled(site.value(0).shape.rank(), {});
  for (int i = 0; i < 4; ++i) {
    const Dims column = site.Known(count + i, window.size());
    for (int d = 0; d < column.size(); ++d) window[d].*kColumns[i] = column[d];
  }
  ReadPadding(site, count + 4, window);
  site.attributes.push_back(attr::kWindow(window));
  return site.Emit(Opcode::kReduceWindow, count);
}

Instruction* Assertion(Site& site) {
  Builder& b = *site.b;
  const bool has_condition =
      site.operand_count() > 0 && site.value(0).shape == Shape::Scalar(ElementType::kPred);
  if (!site.Expect(has_condition, {"its first operand must be pred[]"})) return nullptr;
  if (!site.value(0).is_known()) {
    b.Update(b.Fail(StatusCode::kFailedPrecondition,
                    {"a shape assertion depends on an input whose value is not given"}));
  } else if (site.value(0).literal().GetInteger() == 0) {
    for (int i = 1; i < site.operand_count(); ++i) site.Known(i, 1);
    FailAssertion(site);
  }
  return b.Tuple({});
}

// Its results have the sizes of its last operands or, as with an annotation, those of its first.
Instruction* Foreign(Site& site, std::string_view target, bool has_sizes) {
  Shape shape = site.op->shape();
  const int results = shape.is_tuple() ? shape.tuple_size() : 1;
  const int count = site.operand_count() - (has_sizes ? results : 0);
  if (!site.Expect(count >= 0, {"it has too few operands"})) return nullptr;
  if (has_sizes) {
    TempArena temp(site.b->arena());
    Vector<Shape> shapes(temp);
    for (int i = 0; i < results; ++i) {
      const Shape declared = shape.is_tuple() ? shape.element(i) : shape;
      if (HasBounds(declared))
        site.b->Update(Unimplemented(*site.b, "a call with shape operands cannot give ", declared));
      shapes.push_back(declared.is_bounded() ? declared : ShapeFrom(site, count + i, declared));
    }
    if (!site.b->ok()) return nullptr;
    shape = shape.is_tuple() ? site.b->TupleShape(shapes) : shapes[0];
  } else if (!shape.is_bounded()) {
    const bool keeps_shape =
        count == 1 && site.op->operand(0)->shape() == shape && !target.ends_with("Shape");
    if (!keeps_shape)
      site.b->Update(Unimplemented(*site.b, "nothing gives the sizes of the result of ", target));
    shape = keeps_shape ? site.value(0).shape : Shape();
  }
  site.attributes.append(site.op->attributes());
  site.attributes.push_back(attr::kCustomCallTarget(target));
  return site.Emit(Opcode::kCustomCall, count, shape);
}

// The dimensions that are `?` are those of the operand.
Instruction* BroadcastToDeclared(Site& site) {
  if (!site.ExpectOperands(1)) return nullptr;
  const Dims mapping = site.Get(attr::kDimensions);
  const Shape x = site.value(0).shape;
  DimVector dims = site.op->dims();
  DimMask dynamic = site.op->shape().dynamic_dims();
  for (int d = 0; d < mapping.size() && d < x.rank(); ++d) {
    if (mapping[d] < 0 || mapping[d] >= dims.size() || dims[mapping[d]] != kUnbounded) continue;
    dims[mapping[d]] = x.dim(d);
    dynamic ^= DimMask{!x.is_dynamic_dim(d)} << mapping[d];
  }
  return BroadcastInDim(*site.b, site.operand(0), site.b->ArrayShape(x.type(), dims, dynamic),
                        mapping);
}

// Arrays that were unbounded broadcast as in NumPy.
Instruction* Elementwise(Site& site, Opcode opcode) {
  Builder& b = *site.b;
  DimVector dims;
  for (int i = 0; i < site.operand_count(); ++i) {
    const Shape shape = site.value(i).shape;
    site.Expect(BroadcastWith(dims, shape.dims()),
                {"operand ", i, " is ", shape, ", which does not fit the others"});
  }
  site.operands.clear();
  for (int i = 0; i < site.operand_count(); ++i) {
    Instruction* x = site.operand(i);
    const bool may_be_scalar =
        (opcode == Opcode::kSelect && i == 0) || (opcode == Opcode::kClamp && i != 1);
    const bool fits = dims == x->dims() || (may_be_scalar && x->rank() == 0);
    site.operands.push_back(fits ? x : BroadcastTrailing(b, x, b.ArrayShape(x->type(), dims)));
  }
  return b.Op(Shape::Scalar(site.op->shape().is_array() ? site.op->type() : ElementType::kInvalid),
              opcode, site.operands, site.attributes);
}

struct Rule {
  std::string_view name;
  Instruction* (*make)(Site&);
};

constexpr Rule kRules[] = {
    {unrefined::kBroadcast, Broadcast},
    {unrefined::kReshape, Reshape},
    {unrefined::kSlice, Slice},
    {unrefined::kIota, Iota},
    {unrefined::kApproxTopK, ApproxTopK},
    {unrefined::kAssertion, Assertion},
    {unrefined::kConvolution, Convolution},
    {unrefined::kGather, Gather},
    {unrefined::kPad, Pad},
    {unrefined::kReduceWindow, ReduceWindow},
    {unrefined::kRng, Rng},
    {unrefined::kRngBitGenerator, RngBitGenerator},
    {unrefined::kTopK, TopK},
};

}  // namespace

const Value* FindExtents(const Site& site) {
  if (site.operand_count() < 3) return nullptr;
  const Instruction* limit = site.op->operand(2);
  for (int i = 0; i < 2 && limit->Is(Opcode::kAdd); ++i) {
    const Value* extents = site.values[limit->operand(1 - i)->id()];
    int budget = 32 * kMaxRank;
    if ((extents->is_known() || extents->contents != nullptr) &&
        extents->shape == site.value(1).shape &&
        IsSameExpression(limit->operand(i), site.op->operand(1), 0, budget)) {
      return extents;
    }
  }
  return nullptr;
}

void WriteMessage(const Instruction& assertion, TextWriter& out) {
  const std::string_view text = assertion.Get(attr::kBackendConfig);
  for (size_t i = 1; i + 1 < text.size() && out.needed_bytes() < kMessageBytes; ++i) {
    if (text[i] == '\\' && i + 2 < text.size() && HexValue(text[i + 1]) >= 0 &&
        HexValue(text[i + 2]) >= 0) {
      out << static_cast<char>(HexValue(text[i + 1]) * 16 + HexValue(text[i + 2]));
      i += 2;
    } else {
      out << text[text[i] == '\\' ? ++i : i];
    }
  }
}

void FailAssertion(Site& site) {
  TempArena temp(site.b->arena());
  const std::string_view text =
      WriteText(temp, [&](TextWriter& out) { WriteMessage(*site.op, out); });
  const auto number = [&](int i) { return site.numbers[i]; };
  site.Expect(false, {NumberedText{text, site.numbers.size(), number}});
}

Instruction* Resize(Site& site, Opcode opcode) {
  if (IsElementwise(opcode)) return Elementwise(site, opcode);
  switch (opcode) {
    case Opcode::kBroadcast:
      return BroadcastToDeclared(site);
    case Opcode::kConvolution:
      return Convolve(site, 2);
    case Opcode::kCustomCall:
    case Opcode::kDynamicReshape:
    case Opcode::kInfeed:
    case Opcode::kIota:
    case Opcode::kReshape:
    case Opcode::kRng:
    case Opcode::kRngBitGenerator:
      return site.Emit(opcode, site.operand_count(), site.op->shape());
    default:
      return site.Emit(opcode, site.operand_count());
  }
}

Instruction* MakeStatic(Site& site, std::string_view name) {
  if (unrefined::TakePrefix(name, unrefined::kCall)) return Foreign(site, name, false);
  if (unrefined::TakePrefix(name, unrefined::kSizedCall)) return Foreign(site, name, true);
  if (name != unrefined::kAssertion)
    site.b->Update(unrefined::DecodeAttributes(*site.op, site.attributes, site.numbers));
  if (!site.b->ok()) return nullptr;
  for (const Rule& rule : kRules) {
    if (rule.name == name) return Widen(*site.b, rule.make(site), site.op->shape());
  }
  const std::optional<Opcode> opcode = OpcodeNamed(name);
  const bool is_op = opcode && *opcode != Opcode::kParameter && *opcode != Opcode::kCustomCall;
  return site.Expect(is_op, {"there is no such op"})
             ? Widen(*site.b, Resize(site, *opcode), site.op->shape())
             : nullptr;
}

}  // namespace picohlo::refinement
