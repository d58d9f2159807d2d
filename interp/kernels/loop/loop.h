// The fused loop: a short bytecode run once for each tile of an iteration space.
#ifndef PICOHLO_INTERP_KERNELS_LOOP_LOOP_H_
#define PICOHLO_INTERP_KERNELS_LOOP_LOOP_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/list.h"
#include "interp/kernels/tile/tile_op.h"
#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"

namespace picohlo {

// What a TileOp's `extent` says it covers.
enum TileExtent : uint8_t {
  kWholeTile,
  // The tile as one long row, which needs all of the op's slots to have no gap between rows.
  kFlatTile,
  // One element for each row, laid out as a single row.
  kTileRows,
  // Added for each link that follows the head of a chain, and is not run by itself.
  kChainLink = 4,
};

// The first tile of an array, or a register.
struct LoopSlot {
  // With this as its space, an address is an offset among a task's registers.
  static constexpr uint32_t kRegisters = UINT32_MAX;

  Address address;
  ptrdiff_t row_stride = 0;
  ptrdiff_t col_stride = 0;
};

// One side of a tile. Where it is cut into blocks, a level counts them, and the last may be short.
struct TileSide {
  ptrdiff_t size = 1;
  ptrdiff_t last_size = 1;
  int level = -1;
};

// Keeps a long sum of floats accurate. The bytecode adds each tile to the first of a few registers
// of partial sums. Every so many terms one is added to the next and cleared, and the last is added
// to the result, so the error grows with the logarithm of the length.
struct Cascade {
  // The most terms that a partial sum takes.
  static constexpr int64_t kTerms = 128;

  // For each register, the op that adds it to the next. The register is the op's second input.
  List<TileOp> carries;
  // The first register is carried after this many tiles, a power of two.
  int64_t period = 1;
  // The sums have one element along a side of the tile that is reduced.
  bool reduces_rows = false;
  bool reduces_cols = false;
  // A register is cleared with so many copies of `zeros`, which are -0 so that they change no sum.
  ptrdiff_t words = 0;
  uint64_t zeros = 0;
};

struct Loop {
  // The scratch that a task needs ahead of its registers. A multiple of 64.
  static int64_t StateBytes(int slot_count, int level_count) {
    return RoundUp(RoundUp(slot_count, 2) * int64_t{sizeof(TileSlot)} + level_count * int64_t{8},
                   64);
  }

  List<TileOp> ops;
  List<LoopSlot> slots;
  // The nested loops around a tile, outermost first: their trip counts, and for each of them, how
  // many bytes each of the `moving` slots advances.
  List<int64_t> trip_counts;
  List<uint8_t> moving;
  const ptrdiff_t* advances = nullptr;
  TileSide rows;
  TileSide cols;
  // If this level is not -1, it runs over `needed_extent` things, `needed_span` a trip, and the
  // tiles past the needed ones are skipped.
  int needed_level = -1;
  Prefix needed;
  int64_t needed_extent = 0;
  int64_t needed_span = 1;
  // The tiles come in `units` runs that write different elements, which tasks share out.
  int64_t units = 1;
  int64_t tiles_per_unit = 1;
  // Null unless the tiles of a unit make a long sum.
  const Cascade* cascade = nullptr;
  int tasks = 1;
  Address scratch;
  ptrdiff_t state_bytes = 0;
  ptrdiff_t bytes_per_task = 0;
};

// Runs the bytecode once.
inline void RunTile(const Loop& loop, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols) {
  const ptrdiff_t heights[] = {rows, 1, 1};
  const ptrdiff_t widths[] = {cols, rows * cols, rows};
  for (const TileOp* op = loop.ops.begin(); op != loop.ops.end();
       op += 1 + op->extent / kChainLink) {
    const int extent = op->extent % kChainLink;
    op->function(*op, slots, heights[extent], widths[extent]);
  }
}

void RunLoop(const Loop& loop, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LOOP_LOOP_H_
