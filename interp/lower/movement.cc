// The ops that put elements in new places.
#include "interp/kernels/loop/movement.h"

#include <algorithm>

#include "interp/lower/built_in.h"
#include "interp/lower/tile/select.h"

namespace picohlo {
namespace {

// Up to this many elements, one step that fills everything beats one for each edge.
constexpr int64_t kFillAllLimit = 8192;

void Fill(Lowering& lowering, View value, const Layout& layout, Dims dims) {
  if (Product(dims) == 0) return;
  lowering.fuser().Write(lowering.fuser().Repeat(value, Product(dims)),
                         lowering.ViewOf(layout, dims));
}

// Fills what lies outside the box of `extents` that begins at `starts`.
void FillAround(Lowering& lowering, View value, Layout layout, DimVector dims, Dims starts,
                Dims extents) {
  for (int i = 0; i < dims.size(); ++i) {
    const int64_t end = starts[i] + extents[i];
    const int64_t after = dims[i] - end;
    dims[i] = starts[i];
    Fill(lowering, value, layout, dims);
    dims[i] = after;
    Fill(lowering, value, {layout.array, layout.offset + end * layout.strides[i], layout.strides},
         dims);
    dims[i] = extents[i];
    layout.offset += starts[i] * layout.strides[i];
  }
}

// Adds the step that copies a block of `dims`, moved within the `moving` side by the start indices.
void AddCopyBlock(Lowering& lowering, const Instruction& op, const StridedRegion& from,
                  const StridedRegion& to, Dims dims) {
  const bool reads_block = op.Is(Opcode::kDynamicSlice);
  const List<Instruction*> indices = op.operands().from(reads_block ? 1 : 2);
  const int width = ByteWidth(op.type());
  PerDim<CopyBlock::Start> starts;
  PerDim<Region> index_regions;
  InlineVector<CopyBlock::Dim, kMaxRank + 2> block = {{}, {}};
  Region from_first = from.first;
  Region to_first = to.first;
  for (int i = 0; i < dims.size(); ++i) {
    const CopyBlock::Dim dim = {dims[i], from.strides[i] * width, to.strides[i] * width};
    if (CopyBlock::Dim& outer = block.back(); outer.from_stride == dim.extent * dim.from_stride &&
                                              outer.to_stride == dim.extent * dim.to_stride) {
      outer = {int64_t{outer.extent} * dim.extent, dim.from_stride, dim.to_stride};
    } else if (dim.extent > 1) {
      block.push_back(dim);
    }
    const int64_t limit = op.operand(0)->dims()[i] - dims[i];
    if (const KnownArray known = lowering.Known(indices[i]); known.data != nullptr) {
      const int64_t index =
          std::clamp<int64_t>(LoadIndex(indices[i]->type(), known.data), 0, limit);
      from_first.byte_offset += reads_block ? index * dim.from_stride : 0;
      to_first.byte_offset += reads_block ? 0 : index * dim.to_stride;
    } else if (limit > 0) {
      starts.push_back({{},
                        limit,
                        reads_block ? dim.from_stride : Word(),
                        reads_block ? Word() : dim.to_stride,
                        indices[i]->type()});
      index_regions.push_back(lowering.ReadDense(indices[i], 0));
    }
  }
  while (block.size() > 2 && block[0].extent == 1) block.erase(0);

  const List<NeededPrefix> prefixes = reads_block ? NeededOf(lowering, &op) : List<NeededPrefix>();
  const NeededPrefix* needed =
      std::find_if(prefixes.begin(), prefixes.end(),
                   [&](const NeededPrefix& prefix) { return prefix.period == Product(dims); });

  Schedule& schedule = lowering;
  auto* step = schedule.AddStep(kCopyBlockKernel, Name(op.opcode()));
  if (step == nullptr) return;
  step->dims = schedule.image().Copy(block.list());
  step->copy = SelectCopy(width).Import(schedule.image());
  CopyBlock::Start* kept_starts = schedule.image().NewList(step->starts, starts.size());
  for (int i = 0; i < step->starts.size(); ++i) {
    kept_starts[i] = starts[i];
    schedule.Bind(kept_starts[i].index, index_regions[i]);
  }
  if (needed != prefixes.end()) lowering.BindPrefix(needed, step->needed);
  schedule.Bind(step->from, from_first);
  schedule.Bind(step->to, to_first);
  schedule.CountBytes(2 * Product(dims) * width);
}

}  // namespace

View Padded(Lowering& lowering, View operand, Dims dims, View value, List<PadDim> padding,
            DimVector& padded_dims) {
  // The part of the operand that negative padding leaves, and where it lands.
  DimVector skipped;
  DimVector kept;
  DimVector starts;
  bool spreads = false;
  padded_dims.clear();
  for (int i = 0; i < dims.size(); ++i) {
    const PadDim pad = padding[i];
    const int64_t step = pad.interior + 1;
    padded_dims.push_back(pad.low + pad.high + (dims[i] > 0 ? (dims[i] - 1) * step + 1 : 0));
    skipped.push_back(pad.low < 0 ? CeilDiv(-pad.low, step) : 0);
    const int64_t cut = pad.high < 0 ? CeilDiv(-pad.high, step) : 0;
    kept.push_back(std::max<int64_t>(dims[i] - skipped[i] - cut, 0));
    starts.push_back(pad.low + skipped[i] * step);
    spreads |= pad.interior > 0 && kept[i] > 1;
  }
  TempArena temp(lowering.temp());
  const StatusOr<Shape> shape = Shape::Array(temp, value.array->type, padded_dims);
  if (lowering.ok()) lowering.Update(shape.status());
  if (!lowering.ok()) return lowering.Nothing();
  if (Product(kept) == 0) return lowering.fuser().Repeat(value, Product(padded_dims));

  Layout from = lowering.LayoutOf(operand, dims);
  for (int i = 0; i < dims.size(); ++i) from.offset += skipped[i] * from.strides[i];
  if (kept == padded_dims) return lowering.ViewOf(from, kept);

  const View result = lowering.NewStored(*shape);
  Layout to = {result.array, 0, RowMajorStrides(padded_dims)};
  lowering.fuser().Settle(value);
  if (spreads || result.count() <= kFillAllLimit) {
    Fill(lowering, value, to, padded_dims);
  } else {
    FillAround(lowering, value, to, padded_dims, starts, kept);
  }
  for (int i = 0; i < dims.size(); ++i) {
    to.offset += starts[i] * to.strides[i];
    if (kept[i] > 1) to.strides[i] *= padding[i].interior + 1;
  }
  lowering.fuser().Write(lowering.ViewOf(from, kept), lowering.ViewOf(to, kept));
  return result;
}

void LowerPad(Lowering& lowering, const Instruction& pad) {
  const Instruction* operand = pad.operand(0);
  DimVector dims;
  lowering.Consume(operand);
  lowering.Define(pad, 0,
                  Padded(lowering, lowering.ViewOf(operand), operand->dims(),
                         lowering.ViewOf(pad.operand(1)), pad.Get(attr::kPadding), dims));
}

void LowerConcatenate(Lowering& lowering, const Instruction& concatenate) {
  const int64_t dim = concatenate.dimensions()[0];
  const View result = lowering.NewStored(concatenate.shape());
  Layout to = {result.array, 0, RowMajorStrides(concatenate.dims())};
  for (const Instruction* part : concatenate.operands()) {
    if (part->dims()[dim] == 0) continue;
    lowering.Consume(part);
    lowering.fuser().Write(lowering.ViewOf(part), lowering.ViewOf(to, part->dims()));
    to.offset += part->dims()[dim] * to.strides[dim];
  }
  lowering.Define(concatenate, 0, result);
}

void LowerDynamicSlice(Lowering& lowering, const Instruction& slice) {
  const StridedRegion from = lowering.Read(slice.operand(0), 0);
  const StridedRegion to = {lowering.NewResult(&slice, 0), RowMajorStrides(slice.dims())};
  AddCopyBlock(lowering, slice, from, to, slice.dims());
}

void LowerDynamicUpdateSlice(Lowering& lowering, const Instruction& update) {
  const Instruction* block = update.operand(1);
  if (block->shape().element_count() == 0) {
    return lowering.Define(update, 0, lowering.ViewOf(update.operand(0)));
  }
  // All that may read the operand is emitted before its copy, which can then be dropped.
  const StridedRegion from = lowering.Read(block, 0);
  for (const Instruction* index : update.operands().from(2)) {
    if (lowering.Known(index).data == nullptr) lowering.ReadDense(index, 0);
  }
  const StridedRegion to = {lowering.NewResultFrom(&update, 0, update.operand(0)),
                            RowMajorStrides(update.dims())};
  AddCopyBlock(lowering, update, from, to, block->dims());
}

void LowerBitcastConvert(Lowering& lowering, const Instruction& bitcast) {
  const Instruction* operand = bitcast.operand(0);
  const ElementType from = operand->type();
  const ElementType to = bitcast.type();
  const Region source = lowering.ReadDense(operand, 0);
  const Region result = lowering.NewResult(&bitcast, 0);
  Schedule& schedule = lowering;
  if (BitWidth(from) == BitWidth(to) || std::min(BitWidth(from), BitWidth(to)) >= 8) {
    // Dropped unless the source is still needed, or is not aligned for the new type.
    return schedule.Copy(source, result, bitcast.shape().byte_size());
  }
  auto* step = schedule.AddStep(kRepackBitsKernel, "repack-bits");
  if (step == nullptr) return;
  step->from_type = from;
  step->to_type = to;
  step->count = std::min(operand->shape().element_count(), bitcast.shape().element_count());
  lowering.BindInput(step->from, source);
  lowering.BindOutput(step->to, result);
}

}  // namespace picohlo
