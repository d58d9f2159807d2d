// The fused loop: a short bytecode run once for each tile of an iteration space.
#ifndef PICOHLO_INTERP_KERNELS_LOOP_LOOP_H_
#define PICOHLO_INTERP_KERNELS_LOOP_LOOP_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/list.h"
#include "interp/kernels/tile/register_chain.h"
#include "interp/kernels/tile/tile_op.h"
#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"

namespace picohlo {

// The first tile of an array, or a register.
struct LoopSlot {
  // With this as its space, an address is an offset among a task's registers.
  static constexpr uint32_t kRegisters = UINT32_MAX;

  Address address;
  Word row_stride;
  Word col_stride;
};

// One side of a tile. Where it is cut into blocks, a level counts them, and the last may be short.
struct TileSide {
  Word size = 1;
  Word last_size = 1;
  Word level = -1;
};

// Keeps a long sum of floats accurate. The bytecode adds each tile to the first of a few registers
// of partial sums. Every so many terms one is added to the next and cleared, and the last is added
// to the result, so the error grows with the logarithm of the length.
struct Cascade {
  // The most terms that a partial sum takes.
  static constexpr int64_t kTerms = 128;

  // For each register, the op that adds it to the next. The register is the op's second input.
  ImageList<TileOp> carries;
  // The first register is carried after this many tiles, a power of two.
  int64_t period = 1;
  // A register is cleared with so many copies of `zeros`, which are -0 so that they change no sum.
  Word words;
  uint64_t zeros = 0;
  // The sums have one element along a side of the tile that is reduced.
  bool reduces_rows = false;
  bool reduces_cols = false;
  Padding<6> padding;
};

struct Loop {
  // The scratch that a task needs ahead of its registers, on any target. It is a multiple of 64.
  static int64_t StateBytes(int slot_count, int level_count) {
    constexpr int64_t kSlotBytes = 24;
    static_assert(sizeof(TileSlot) <= kSlotBytes);
    return RoundUp(RoundUp(slot_count, 2) * kSlotBytes + level_count * int64_t{8}, 64);
  }

  ImageList<TileOp> ops;
  ImageList<LoopSlot> slots;
  // The nested loops around a tile, outermost first: their trip counts, and for each of them, how
  // many bytes each of the `moving` slots advances.
  ImageList<int64_t> trip_counts;
  ImageList<uint8_t> moving;
  ImageList<Word> advances;
  TileSide rows;
  TileSide cols;
  int tasks = 1;
  // If this level is not -1, it runs over `needed_extent` things, `needed_span` a trip, and the
  // tiles past the needed ones are skipped.
  int needed_level = -1;
  Prefix needed;
  int64_t needed_extent = 0;
  int64_t needed_span = 1;
  // The tiles come in `units` runs that write different elements, which tasks share out.
  int64_t units = 1;
  int64_t tiles_per_unit = 1;
  // There is none unless the tiles of a unit make a long sum.
  ImageRef<Cascade> cascade;
  Padding<4> padding;
  Address scratch;
  Word state_bytes;
  Word bytes_per_task;
};
extern const StepKernel<Loop> kLoopKernel;

// Runs the bytecode once.
inline void RunTile(const Loop& loop, const Frame& frame, const TileSlot* slots, ptrdiff_t rows,
                    ptrdiff_t cols) {
  const ptrdiff_t heights[] = {rows, 1, 1};
  const ptrdiff_t widths[] = {cols, rows * cols, rows};
  const List<TileOp> ops = frame.Get(loop.ops);
  for (const TileOp* op = ops.begin(); op != ops.end(); ++op) {
    if (op->extent < kHeadsChain) {
      frame.Get(op->function)(*op, slots, heights[op->extent], widths[op->extent]);
    } else {
      const KernelRef<RegisterChain::Function> head = {op->function.number};
      const int extent = op->extent - kHeadsChain;
      frame.Get(head)(*op, slots, heights[extent], widths[extent], frame);
      op += op->immediate[0];
    }
  }
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LOOP_LOOP_H_
