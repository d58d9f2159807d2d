#include "interp/kernels/unranked/dispatch.h"

#include <algorithm>
#include <cstring>

#include "hlo/types/broadcast.h"
#include "interp/kernels/unranked/minimum_broadcast.h"

namespace picohlo {
namespace {

struct ShapeList {
  List<Dims> shapes;
};

void AppendTo(TextWriter& out, const ShapeList& list) {
  for (int i = 0; i < list.shapes.size(); ++i) out << (i > 0 ? ", " : "") << list.shapes[i];
}

Status Deliver(const ShapedResult& result, Dims dims, int64_t count, Frame& frame) {
  const Shape shape = frame.Get(result.shape);
  if (!Admits(shape, dims)) {
    return InvalidArgument(frame, "a result is ", shape, ", but its operands make it ", dims);
  }
  if (result.output < 0) return OkStatus();
  const OutputArray& output = frame.outputs[result.output];
  const int64_t bytes = count * ByteWidth(shape.type());
  if (output.bytes < static_cast<uint64_t>(bytes)) {
    return InvalidArgument(frame, "output ", result.output, " is ", dims, ", ", bytes,
                           " bytes, but ", output.bytes, " were given");
  }
  *output.dims = dims;
  return OkStatus();
}

int ChooseCase(int class_count, const MinimumBroadcast& shape) {
  if (class_count == 1 || shape.rank() == 0) return 0;
  if (shape.rank() == 1) {
    const uint32_t arrays = ~shape.stretched[0] & ((uint32_t{1} << class_count) - 1);
    if ((arrays & (arrays - 1)) == 0) return __builtin_ctz(arrays);
    if (shape.stretched[0] == 0) return class_count;
  }
  return class_count + shape.rank();
}

// The class that a slot reads, or -1.
int ClassOf(const RankDispatch& dispatch, const LoopSlot& slot) {
  const auto index = static_cast<int>(slot.address.offset);
  return slot.address.space == RankDispatch::kOperandSpace && index < dispatch.classes.size()
             ? index
             : -1;
}

// A register, a scalar or the start of a result: what does not depend on the operands' shapes.
inline TileSlot FixedSlot(const RankDispatch& dispatch, const Loop& loop, const LoopSlot& slot,
                          const Frame& frame, std::byte* scratch, ptrdiff_t cols) {
  const auto index = static_cast<int>(slot.address.offset);
  const ptrdiff_t step = slot.col_stride;
  if (slot.address.space == LoopSlot::kRegisters) {
    return {scratch + loop.state_bytes + index, cols * step, step};
  }
  if (slot.address.space != RankDispatch::kOperandSpace) return {frame.At(slot.address), 0, 0};
  const ShapedResult& result = frame.Get(dispatch.results)[index - dispatch.classes.size()];
  return {frame.At(result.data), cols * step, step};
}

// Runs one case's bytecode over a share of the elements. The last two dimensions are tiled.
class Walk {
 public:
  Walk(const RankDispatch& dispatch, const Loop& loop, const MinimumBroadcast& shape,
       const Frame& frame, int task)
      : dispatch_(dispatch),
        loop_(loop),
        shape_(shape),
        frame_(frame),
        scratch_(frame.At(dispatch.scratch) + task * dispatch.bytes_per_task),
        last_(shape.rank() - 1),
        cols_(last_ >= 0 ? shape.extents[last_] : 1),
        rows_(last_ >= 1 ? shape.extents[last_ - 1] : 1) {}

  // The bounds count the result's elements in row-major order.
  void Run(int64_t first, int64_t end) {
    const int64_t tile = loop_.cols.size;
    int64_t row = first == 0 ? 0 : first / cols_;
    int64_t col = first - row * cols_;
    while (first < end) {
      const int64_t cols = std::min(cols_ - col, end - first);
      int64_t rows = 1;
      if (cols == cols_ && 2 * cols <= tile && rows_ > 1) {
        rows = std::min({tile / cols, rows_ - row % rows_, (end - first) / cols});
      }
      RunRows(first, row, col, rows, cols);
      first += rows * cols;
      row += rows;
      col = 0;
    }
  }

 private:
  TileSlot ClassSlot(int i, int64_t row, int64_t col) const {
    const ShapedOperand& operand = frame_.Get(dispatch_.classes)[i];
    TileSlot slot = {frame_.At(operand.data), 0, 0};
    int64_t stride = operand.width;
    for (int dim = last_; dim >= 0; --dim) {
      int64_t index = dim == last_ ? col : row;
      if (dim != last_ && dim > 0) {
        index = row % shape_.extents[dim];
        row /= shape_.extents[dim];
      }
      if (shape_.Stretches(i, dim)) continue;
      if (dim == last_) slot.col_stride = static_cast<ptrdiff_t>(stride);
      if (dim == last_ - 1) slot.row_stride = static_cast<ptrdiff_t>(stride);
      slot.data += index * stride;
      stride *= shape_.extents[dim];
    }
    return slot;
  }

  // The bytecode takes a row of an array as consecutive elements, so a stretched one is spelt out.
  TileSlot Staged(int i, TileSlot from, ptrdiff_t rows, ptrdiff_t cols) const {
    const ptrdiff_t width = frame_.Get(dispatch_.classes)[i].width;
    std::byte* staging = scratch_ + dispatch_.staging_offset + i * dispatch_.staging_bytes;
    const TileSlot slots[] = {{staging, cols * width, width}, from};
    const TileOp& fill = frame_.Get(dispatch_.fills)[i];
    frame_.Get(fill.function)(fill, slots, rows, cols);
    return slots[0];
  }

  // `rows` is 1 unless they all fit in one tile.
  void RunRows(int64_t first, int64_t row, int64_t col, int64_t rows, int64_t cols) {
    const auto height = static_cast<ptrdiff_t>(rows);
    const auto width = static_cast<ptrdiff_t>(std::min<int64_t>(cols, loop_.cols.size));
    auto* slots = reinterpret_cast<TileSlot*>(scratch_);
    InlineVector<uint8_t, UINT8_MAX + 1> moving;
    for (int s = 0; s < loop_.slots.size(); ++s) {
      const LoopSlot& slot = frame_.Get(loop_.slots)[s];
      const int operand = ClassOf(dispatch_, slot);
      if (operand < 0) {
        slots[s] = FixedSlot(dispatch_, loop_, slot, frame_, scratch_, width);
        if (slot.address.space != RankDispatch::kOperandSpace) continue;
        slots[s].data += first * slot.col_stride;
        moving.push_back(s);
      } else if (slots[s] = ClassSlot(operand, row, col); slots[s].col_stride != 0) {
        moving.push_back(s);
      } else if (slot.col_stride != 0) {
        slots[s] = Staged(operand, slots[s], height, width);
      }
    }
    for (; cols > width; cols -= width) {
      RunTile(loop_, frame_, slots, 1, width);
      for (const uint8_t s : moving) slots[s].data += width * slots[s].col_stride;
    }
    RunTile(loop_, frame_, slots, height, static_cast<ptrdiff_t>(cols));
  }

  const RankDispatch& dispatch_;
  const Loop& loop_;
  const MinimumBroadcast& shape_;
  const Frame& frame_;
  std::byte* scratch_;
  int last_;
  int64_t cols_;
  int64_t rows_;
};

// Small operands of one shape, for which the general dispatch would cost more than the arithmetic.
// Says whether they are such.
bool DispatchOneTile(const RankDispatch& dispatch, Frame& frame) {
  const List<ShapedOperand> classes = frame.Get(dispatch.classes);
  const Dims dims = classes[0].FindDims(frame);
  for (const ShapedOperand& operand : classes.from(1)) {
    if (operand.FindDims(frame) != dims) return false;
  }
  const Loop& loop = frame.Get(dispatch.cases)[classes.size() == 1 ? 0 : classes.size()];
  const int64_t count = Product(dims);
  if (count < 2 || count > loop.cols.size || count > dispatch.max_elements) return false;
  new (frame.At(dispatch.dims)) DimVector(dims);
  for (const ShapedResult& result : frame.Get(dispatch.results)) {
    if (!Deliver(result, dims, count, frame).ok()) return true;
  }
  const auto cols = static_cast<ptrdiff_t>(count);
  std::byte* scratch = frame.At(dispatch.scratch);
  auto* slots = reinterpret_cast<TileSlot*>(scratch);
  for (TileSlot* next = slots; const LoopSlot& slot : frame.Get(loop.slots)) {
    const int operand = ClassOf(dispatch, slot);
    *next++ = operand < 0 ? FixedSlot(dispatch, loop, slot, frame, scratch, cols)
                          : TileSlot{frame.At(classes[operand].data), 0, slot.col_stride};
  }
  RunTile(loop, frame, slots, 1, cols);
  return true;
}

Status Dispatch(const RankDispatch& dispatch, Frame& frame) {
  InlineVector<Dims, kMaxDispatchClasses> shapes;
  DimVector& dims = *new (frame.At(dispatch.dims)) DimVector();
  bool broadcasts = true;
  for (const ShapedOperand& operand : frame.Get(dispatch.classes)) {
    shapes.push_back(operand.FindDims(frame));
    broadcasts &= BroadcastWith(dims, shapes.back());
  }
  if (!broadcasts) return InvalidArgument(frame, "shapes ", ShapeList{shapes}, " do not broadcast");
  const int64_t count = CheckedCount(dims);
  if (count < 0 || count > dispatch.max_elements) {
    return InvalidArgument(frame, "shapes ", ShapeList{shapes}, " broadcast to ", dims,
                           ", which is above max_elements, ", dispatch.max_elements);
  }
  const MinimumBroadcast shape(shapes, dims);
  const int chosen = ChooseCase(shapes.size(), shape);
  if (chosen >= dispatch.cases.size()) {
    return InvalidArgument(frame, "shapes ", ShapeList{shapes}, " need rank ", shape.rank(),
                           " to broadcast, which is above max_target_rank, ",
                           dispatch.cases.size() - shapes.size() - 1);
  }
  for (const ShapedResult& result : frame.Get(dispatch.results)) {
    PICOHLO_RETURN_IF_ERROR(Deliver(result, dims, count, frame));
  }

  const Loop& loop = frame.Get(dispatch.cases)[chosen];
  if (dispatch.max_tasks == 1 || count < 2 * dispatch.elements_per_task) {
    Walk(dispatch, loop, shape, frame, 0).Run(0, count);
    return OkStatus();
  }
  const auto tasks =
      static_cast<int>(std::min<int64_t>(count / dispatch.elements_per_task, dispatch.max_tasks));
  frame.Parallel(tasks, [&](int task) {
    Walk(dispatch, loop, shape, frame, task).Run(count * task / tasks, count * (task + 1) / tasks);
  });
  return OkStatus();
}

// The frame keeps an error.
void RunRankDispatch(const RankDispatch& dispatch, Frame& frame) {
  if (!DispatchOneTile(dispatch, frame)) static_cast<void>(Dispatch(dispatch, frame));
}

void RunCopyShaped(const CopyShaped& copy, Frame& frame) {
  const Dims dims = copy.from.FindDims(frame);
  const int64_t count = Product(dims);
  if (!Deliver(copy.to, dims, count, frame).ok() || count == 0) return;
  std::memcpy(frame.At(copy.to.data), frame.At(copy.from.data), count * copy.from.width);
}

}  // namespace

PICOHLO_DEFINE_STEP(kRankDispatchKernel, RunRankDispatch);
PICOHLO_DEFINE_STEP(kCopyShapedKernel, RunCopyShaped);

Dims ShapedOperand::FindDims(const Frame& frame) const {
  if (input >= 0) return frame.inputs[input].dims;
  if (stored_dims.space == Address::kNone) return frame.Get(static_dims);
  return frame.At<DimVector>(stored_dims)->list();
}

int ChooseCase(List<Dims> shapes, Dims result) {
  return ChooseCase(shapes.size(), MinimumBroadcast(shapes, result));
}

}  // namespace picohlo
