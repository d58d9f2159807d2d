#include "passes/algebra/rewrites.h"

namespace picohlo::algebra {
namespace {

SliceDim Range(int64_t start, int64_t count, int64_t stride = 1) {
  return {start, start + (count - 1) * stride + 1, stride};
}

// With no slack after the last element, and no stride where there is one element.
PerDim<SliceDim> TightRanges(const Instruction* slice) {
  PerDim<SliceDim> ranges = slice->Get(attr::kSlice);
  for (int i = 0; i < ranges.size(); ++i) {
    const int64_t count = slice->dims()[i];
    ranges[i] = Range(ranges[i].start, count, count > 1 ? ranges[i].stride : 1);
  }
  return ranges;
}

// Makes `range` relative to the `size` elements from `offset` on, if it lies among them.
bool Rebase(SliceDim& range, int64_t offset, int64_t size) {
  if (range.start < offset || range.limit - size > offset) return false;
  range.start -= offset;
  range.limit -= offset;
  return true;
}

Instruction* SliceOfSlice(Builder& b, Instruction* op, Instruction* slice) {
  const PerDim<SliceDim> inner = TightRanges(slice);
  PerDim<SliceDim> ranges = TightRanges(op);
  for (int i = 0; i < ranges.size(); ++i) {
    ranges[i] = Range(inner[i].start + ranges[i].start * inner[i].stride, op->dims()[i],
                      ranges[i].stride * inner[i].stride);
  }
  return b.Slice(slice->operand(0), ranges);
}

Instruction* SliceOfPad(Builder& b, Instruction* op, Instruction* pad) {
  Instruction* x = pad->operand(0);
  PerDim<SliceDim> ranges = TightRanges(op);
  for (int i = 0; i < ranges.size(); ++i) {
    const PadDim padding = pad->Get(attr::kPadding)[i];
    if (padding.interior != 0 || !Rebase(ranges[i], padding.low, x->dims()[i])) return nullptr;
  }
  return b.Slice(x, ranges);
}

Instruction* SliceOfConcatenate(Builder& b, Instruction* op, Instruction* concatenate) {
  if (concatenate->operand_count() > kMaxParts) return nullptr;
  const int64_t dim = concatenate->dimensions()[0];
  PerDim<SliceDim> ranges = TightRanges(op);
  int64_t offset = 0;
  for (Instruction* part : concatenate->operands()) {
    if (Rebase(ranges[dim], offset, part->dims()[dim])) return b.Slice(part, ranges);
    offset += part->dims()[dim];
  }
  return nullptr;
}

Instruction* SimplifySlice(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  if (x->dims() == op->dims()) return x;
  if (x->Is(Opcode::kSlice)) return SliceOfSlice(b, op, x);
  if (x->Is(Opcode::kPad)) return SliceOfPad(b, op, x);
  return x->Is(Opcode::kConcatenate) ? SliceOfConcatenate(b, op, x) : nullptr;
}

// The start in a dimension that is taken whole is clamped to 0, so it need not be known.
Instruction* SimplifyDynamicSlice(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  if (op->operand_count() != 1 + x->rank()) return nullptr;
  PerDim<SliceDim> ranges;
  for (int i = 0; i < x->rank(); ++i) {
    const int64_t last_start = x->dims()[i] - op->dims()[i];
    const Instruction* index = op->operand(1 + i);
    if (last_start > 0 && !index->Is(Opcode::kConstant)) return nullptr;
    const int64_t start = last_start > 0 ? LoadIndex(index->type(), index->literal().data()) : 0;
    ranges.push_back(
        Range(start < 0 ? 0 : (start > last_start ? last_start : start), op->dims()[i]));
  }
  return b.Slice(x, ranges);
}

Instruction* SimplifyUpdate(Instruction* op) {
  Instruction* update = op->operand(1);
  if (update->dims() == op->dims()) return update;
  return IsEmptyArray(update) ? op->operand(0) : nullptr;
}

Instruction* PadAsSlice(Builder& b, Instruction* op) {
  PerDim<SliceDim> ranges;
  for (const PadDim& pad : op->Get(attr::kPadding)) {
    if (pad.low > 0 || pad.high > 0 || pad.interior != 0) return nullptr;
    ranges.push_back(Range(-pad.low, op->dims()[ranges.size()]));
  }
  return b.Slice(op->operand(0), ranges);
}

bool SameScalar(const Instruction* a, const Instruction* b) {
  return a == b ||
         (a->Is(Opcode::kConstant) && b->Is(Opcode::kConstant) && a->literal() == b->literal());
}

// Only edges that grow add up: what one pad crops, the next does not bring back.
Instruction* PadOfPad(Builder& b, Instruction* op, Instruction* inner) {
  if (!SameScalar(op->operand(1), inner->operand(1))) return nullptr;
  PerDim<PadDim> padding = inner->Get(attr::kPadding);
  for (int i = 0; i < padding.size(); ++i) {
    const PadDim outer = op->Get(attr::kPadding)[i];
    if (outer.interior != 0 || outer.low < 0 || outer.high < 0 || padding[i].low < 0 ||
        padding[i].high < 0) {
      return nullptr;
    }
    padding[i].low += outer.low;
    padding[i].high += outer.high;
  }
  return b.Pad(inner->operand(0), op->operand(1), padding);
}

Instruction* SimplifyPad(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  if (IsEmptyArray(x)) return b.Broadcast(op->operand(1), op->dims());
  if (Instruction* slice = PadAsSlice(b, op)) return slice;
  return x->Is(Opcode::kPad) ? PadOfPad(b, op, x) : nullptr;
}

// Drops empty parts, and takes in the parts of a concatenation that only this one uses.
Instruction* SimplifyConcatenate(Builder& b, Instruction* op) {
  if (op->operand_count() > kMaxParts) return nullptr;
  InlineVector<Instruction*, kMaxParts> parts;
  int room = kMaxParts - op->operand_count();
  for (Instruction* part : op->operands()) {
    if (part->Is(Opcode::kConcatenate) && part->sole_user() == op &&
        part->dimensions() == op->dimensions() && part->operand_count() <= room) {
      parts.append(part->operands());
      room -= part->operand_count();
    } else if (!IsEmptyArray(part)) {
      parts.push_back(part);
    }
  }
  if (parts.size() == 1) return parts[0];
  return parts == op->operands() ? nullptr : b.Like(op, parts);
}

}  // namespace

Instruction* SimplifySlices(Builder& b, Instruction* op) {
  switch (op->opcode()) {
    case Opcode::kSlice:
      return SimplifySlice(b, op);
    case Opcode::kDynamicSlice:
      return SimplifyDynamicSlice(b, op);
    case Opcode::kDynamicUpdateSlice:
      return SimplifyUpdate(op);
    case Opcode::kPad:
      return SimplifyPad(b, op);
    case Opcode::kConcatenate:
      return SimplifyConcatenate(b, op);
    default:
      return nullptr;
  }
}

}  // namespace picohlo::algebra
