// reduce, reduce-window and map. A reduction is a loop over its operands' elements in which the
// accumulators stand still along the reduced dimensions.
#include "interp/kernels/loop/apply.h"
#include "interp/lower/lowerer.h"

namespace picohlo {
namespace {

// Up to this length a row is one tile, so that what follows its reduction can stay in the loop.
constexpr int64_t kMaxFusedRow = 4096;
// For FoldParts(): a few vectors' worth.
constexpr int64_t kParts = 32;

Apply::Operand* BindOperands(Lowerer& lowerer, List<View> views, Dims extents) {
  auto* operands = lowerer.persistent().NewArray<Apply::Operand>(views.size());
  for (int i = 0; i < views.size(); ++i) {
    auto* strides = lowerer.persistent().AllocateArray<ptrdiff_t>(extents.size());
    if (!lowerer.ok()) break;
    int64_t element_strides[kMaxSegments] = {};
    FindStrides(views[i].segments, extents, element_strides);
    const int width = ByteWidth(views[i].array->type);
    for (int d = 0; d < extents.size(); ++d) {
      strides[d] = static_cast<ptrdiff_t>(element_strides[d] * width);
    }
    operands[i] = {{}, strides, static_cast<size_t>(width)};
    lowerer.BindInput(operands[i].first, views[i].region());
  }
  return operands;
}

// All the views are stored, and have strides along `extents`.
void AddApply(Lowerer& lowerer, const Instruction& op, List<View> inputs, List<View> outputs,
              Dims extents) {
  const Callee callee = lowerer.LowerCallee(*op.callee());
  auto* step = lowerer.AddStep<Apply, RunApply>(op, "apply");
  if (step == nullptr) return;
  step->callee = callee;
  step->extents = lowerer.persistent().Copy(extents);
  step->inputs = {BindOperands(lowerer, inputs, extents), inputs.size()};
  step->outputs = {BindOperands(lowerer, outputs, extents), outputs.size()};
  lowerer.BindOutput(step->index, lowerer.NewScratch(extents.size() * int64_t{sizeof(int64_t)}));
}

// Reduces `sources`, which have strides along `extents`, into results that have these strides.
void Reduce(Lowerer& lowerer, const Instruction& reduce, List<View> sources, Dims extents,
            Dims result_strides) {
  Fuser& fuser = lowerer.fuser();
  const Computation& reducer = *reduce.callee();
  const Opcode combiner = SimpleCombiner(reducer);
  const int64_t count = LeafShape(reduce.shape(), 0).element_count();
  // The accumulators, then the sources.
  Vector<View> views(lowerer.temp());
  for (int i = 0; i < sources.size(); ++i) {
    const Instruction* init = reduce.operand(sources.size() + i);
    const ElementType type = combiner == Opcode::kCopy ? init->type() : ComputeType(init->type());
    View result = fuser.Whole(fuser.NewStoredArray(type, count));
    fuser.Settle(lowerer.ViewOf(init));
    fuser.Write(fuser.Repeat(lowerer.ViewOf(init), count), result);
    views.push_back(MakeView(lowerer.temp(), result.array, 0, extents, result_strides));
    if (combiner != Opcode::kCopy && lowerer.ok()) {
      fuser.Accumulate(combiner, sources[0], views[0]);
      if (type != init->type())
        result = fuser.Elementwise(Opcode::kConvert, init->type(), {result});
    }
    lowerer.Define(reduce, i, result);
  }
  if (combiner != Opcode::kCopy || !lowerer.ok()) return;
  if (Fuser::CanInline(reducer)) return fuser.Fold(reducer, sources, views);

  for (View source : sources) {
    if (source.array->is_iota) source = fuser.Contiguous(source);
    fuser.Settle(source);
    views.push_back(source);
  }
  if (lowerer.ok()) AddApply(lowerer, reduce, views, views.list().first(sources.size()), extents);
}

// As argmax's is: each result is one of its two operands. Such a reducer rounds nothing, so it
// can be exactly associative, as HLO requires.
bool OnlySelects(const Computation& reducer) {
  const Instruction* root = reducer.root();
  const int count = reducer.parameter_count() / 2;
  if (count < 2 || !root->Is(Opcode::kTuple) || !Fuser::CanInline(reducer)) return false;
  for (int i = 0; i < count; ++i) {
    const Instruction* result = root->operand(i);
    if (!result->Is(Opcode::kSelect) || !result->operands().Contains(reducer.parameter(i)) ||
        !result->operands().Contains(reducer.parameter(count + i))) {
      return false;
    }
  }
  return true;
}

// A fold is vectorised across its results. Where there are few, this cuts each row into parts and
// folds those side by side. It gives shorter rows: the parts' results, then the elements left over.
int64_t FoldParts(Lowerer& lowerer, const Computation& reducer, Vector<View>& sources, int64_t rows,
                  int64_t length) {
  const int64_t span = length / kParts;
  const int64_t rest = length % kParts;
  Vector<View> terms(lowerer.temp());
  Vector<View> accumulators(lowerer.temp());
  for (View& source : sources) {
    const Layout from = lowerer.LayoutOf(source, {rows, length});
    const auto cut = [&](int64_t start, Dims extents, int64_t part_stride) {
      const int64_t step = from.strides[1];
      return MakeView(lowerer.temp(), from.array, from.offset + start * step, extents,
                      {from.strides[0], part_stride * step, step});
    };
    Array* shorter = lowerer.fuser().NewStoredArray(from.array->type, rows * (kParts + rest));
    const auto place = [&](int64_t start, Dims extents) {
      return MakeView(lowerer.temp(), shorter, start, extents, {kParts + rest, 1, 0});
    };
    lowerer.fuser().Write(cut(0, {rows, kParts}, span), place(0, {rows, kParts}));
    if (rest > 0)
      lowerer.fuser().Write(cut(kParts * span, {rows, rest}, 1), place(kParts, {rows, rest}));
    terms.push_back(cut(1, {rows, kParts, span - 1}, span));
    accumulators.push_back(place(0, {rows, kParts, span - 1}));
    source = lowerer.fuser().Whole(shorter);
  }
  if (lowerer.ok()) lowerer.fuser().Fold(reducer, terms, accumulators);
  return kParts + rest;
}

// With nothing to reduce, each result is its init value.
void DefineAsInit(Lowerer& lowerer, const Instruction& reduce) {
  const int count = reduce.operand_count() / 2;
  for (int i = 0; i < count; ++i) {
    const View init = lowerer.ViewOf(reduce.operand(count + i));
    const int64_t elements = LeafShape(reduce.shape(), i).element_count();
    lowerer.Define(reduce, i, lowerer.fuser().Repeat(init, elements));
  }
}

// The number of elements reduced, if they are consecutive ones; otherwise 0.
int64_t TrailingRowLength(Dims dims, Dims reduced) {
  int64_t length = 1;
  bool passed_kept = false;
  for (int i = dims.size() - 1; i >= 0; --i) {
    if (dims[i] == 1) continue;
    if (reduced.Contains(i) && passed_kept) return 0;
    if (reduced.Contains(i)) length *= dims[i];
    passed_kept |= !reduced.Contains(i);
  }
  return length;
}

bool TryReduceRows(Lowerer& lowerer, const Instruction& reduce) {
  const Instruction* operand = reduce.operand(0);
  const Opcode combiner = SimpleCombiner(*reduce.callee());
  const int64_t length = TrailingRowLength(operand->dims(), reduce.dimensions());
  if (combiner == Opcode::kCopy || length < 2 || length > kMaxFusedRow) return false;
  const List<NeededPrefix> needed = lowerer.NeededOf(&reduce);
  const View result = lowerer.fuser().ReduceRows(combiner, lowerer.ViewOf(operand),
                                                 lowerer.ViewOf(reduce.operand(1)), length);
  if (result.array == nullptr) return false;
  result.array->needed = needed;
  lowerer.Consume(operand);
  lowerer.Define(reduce, 0, result);
  return true;
}

}  // namespace

Opcode SimpleCombiner(const Computation& reducer) {
  const Instruction* root = reducer.root();
  if (reducer.parameter_count() != 2 || !Info(root->opcode()).Has(OpInfo::kCommutative) ||
      !root->operands().Contains(reducer.parameter(0)) ||
      !root->operands().Contains(reducer.parameter(1)) || IsComplex(root->type()) ||
      reducer.has_side_effect()) {
    return Opcode::kCopy;
  }
  const bool rounds_each_step = IsFloat(root->type()) && ComputeType(root->type()) != root->type();
  return rounds_each_step && !root->Is(Opcode::kMaximum) && !root->Is(Opcode::kMinimum)
             ? Opcode::kCopy
             : root->opcode();
}

void LowerReduce(Lowerer& lowerer, const Instruction& reduce) {
  const Dims dims = reduce.operand(0)->dims();
  if (Product(dims) == 0) return DefineAsInit(lowerer, reduce);
  if (TryReduceRows(lowerer, reduce)) return;

  Vector<View> sources(lowerer.temp());
  for (const Instruction* operand : reduce.operands().first(reduce.operand_count() / 2)) {
    sources.push_back(lowerer.ViewOf(lowerer.LayoutOf(lowerer.ViewOf(operand), dims), dims));
  }
  if (sources.size() == 1) lowerer.Consume(reduce.operand(0));
  const int64_t length = TrailingRowLength(dims, reduce.dimensions());
  if (length >= 4 * kParts && Product(dims) < kParts * length && OnlySelects(*reduce.callee())) {
    const int64_t rows = Product(dims) / length;
    const int64_t shorter = FoldParts(lowerer, *reduce.callee(), sources, rows, length);
    if (lowerer.ok()) Reduce(lowerer, reduce, sources, {rows, shorter}, {1, 0});
    return;
  }
  DimVector result_strides = DimVector::Filled(dims.size(), 0);
  int64_t stride = 1;
  for (int i = dims.size() - 1; i >= 0; --i) {
    if (reduce.dimensions().Contains(i)) continue;
    result_strides[i] = stride;
    stride *= dims[i];
  }
  if (lowerer.ok()) Reduce(lowerer, reduce, sources, dims, result_strides);
}

void LowerReduceWindow(Lowerer& lowerer, const Instruction& reduce) {
  using WindowDims = InlineVector<int64_t, 2 * kMaxRank>;
  const List<WindowDim> window = reduce.Get(attr::kWindow);
  const Dims result_dims = LeafShape(reduce.shape(), 0).dims();
  WindowDims extents = result_dims;
  WindowDims result_strides = RowMajorStrides(result_dims).list();
  PerDim<PadDim> padding;
  int64_t visits = Product(result_dims);
  for (const WindowDim& dim : window) {
    if (__builtin_mul_overflow(visits, dim.size, &visits) || visits > kMaxElements) {
      return lowerer.schedule().Update(InvalidArgument(
          lowerer, reduce, ": its windows are above the limit of ", kMaxElements, " elements"));
    }
    extents.push_back(dim.size);
    result_strides.push_back(0);
    padding.push_back({dim.pad_low, dim.pad_high, dim.base_dilation - 1});
  }

  const int count = reduce.operand_count() / 2;
  Vector<View> sources(lowerer.temp());
  for (int i = 0; i < count; ++i) {
    const Instruction* operand = reduce.operand(i);
    DimVector padded_dims;
    lowerer.Consume(operand);
    const View padded = Padded(lowerer, lowerer.ViewOf(operand), operand->dims(),
                               lowerer.ViewOf(reduce.operand(count + i)), padding, padded_dims);
    if (!lowerer.ok()) return;
    const Layout layout = lowerer.LayoutOf(padded, padded_dims);
    WindowDims strides;
    for (int d = 0; d < window.size(); ++d) {
      strides.push_back(result_dims[d] > 1 ? layout.strides[d] * window[d].stride : 0);
    }
    for (int d = 0; d < window.size(); ++d) {
      strides.push_back(window[d].size > 1 ? layout.strides[d] * window[d].window_dilation : 0);
    }
    sources.push_back(MakeView(lowerer.temp(), layout.array, layout.offset, extents, strides));
  }
  if (lowerer.ok()) Reduce(lowerer, reduce, sources, extents, result_strides);
}

void LowerMap(Lowerer& lowerer, const Instruction& map) {
  Vector<View> inputs(lowerer.temp());
  for (const Instruction* operand : map.operands()) {
    inputs.push_back(lowerer.fuser().Contiguous(lowerer.ViewOf(operand)));
  }
  const View result = lowerer.NewStored(map.shape());
  lowerer.Define(map, 0, result);
  if (lowerer.ok() && !lowerer.IsNothing(result)) {
    AddApply(lowerer, map, inputs, {result}, {result.count()});
  }
}

}  // namespace picohlo
