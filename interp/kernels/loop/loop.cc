#include "interp/kernels/loop/loop.h"

#include <cstring>

#include "interp/api/cancel_flag.h"

namespace picohlo {
namespace {

// A loop over a broadcast or an iota can be far longer than any array in memory.
constexpr int64_t kTilesBetweenPolls = 1024;

// It computes in integers, since an iota's slot is not a real address.
inline void Advance(const Loop& loop, const Frame& frame, TileSlot* slots, int level,
                    int64_t times) {
  const Word* advance = frame.Get(loop.advances).data() + ptrdiff_t{level} * loop.moving.size();
  for (const uint8_t slot : frame.Get(loop.moving)) {
    const auto bytes = static_cast<uintptr_t>(*advance++ * times);
    std::byte*& data = slots[slot].data;
    data = reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(data) + bytes);
  }
}

inline ptrdiff_t SizeAt(const TileSide& side, const int64_t* trip_counts, const int64_t* index) {
  const bool last = side.level >= 0 && index[side.level] + 1 == trip_counts[side.level];
  return last ? side.last_size : side.size;
}

void ClearPartialSums(const Cascade& cascade, const TileOp& carry, const TileSlot* slots) {
  std::byte* sums = slots[carry.in[1]].data;
  for (ptrdiff_t i = 0; i < cascade.words; ++i, sums += sizeof(cascade.zeros)) {
    std::memcpy(sums, &cascade.zeros, sizeof(cascade.zeros));
  }
}

// Carries the registers that are full after `tiles` tiles of a unit, or all at the unit's end.
void Carry(const Loop& loop, const Frame& frame, const TileSlot* slots, const int64_t* index,
           int64_t tiles) {
  const Cascade& cascade = *frame.Get(loop.cascade);
  const int64_t* trip_counts = frame.Get(loop.trip_counts).data();
  int64_t period = cascade.period;
  for (const TileOp& carry : frame.Get(cascade.carries)) {
    if (tiles != loop.tiles_per_unit && (tiles & (period - 1)) != 0) return;
    frame.Get(carry.function)(carry, slots,
                              cascade.reduces_rows ? 1 : SizeAt(loop.rows, trip_counts, index),
                              cascade.reduces_cols ? 1 : SizeAt(loop.cols, trip_counts, index));
    ClearPartialSums(cascade, carry, slots);
    period *= Cascade::kTerms;
  }
}

// Gives false if it was cancelled.
bool RunTiles(const Loop& loop, const Frame& frame, TileSlot* slots, int64_t first_tile,
              int64_t tile_count, int64_t needed_trips) {
  const CancelFlag* cancel = frame.options().cancel;
  const int64_t* trip_counts = frame.Get(loop.trip_counts).data();
  auto* index = reinterpret_cast<int64_t*>(slots + RoundUp(loop.slots.size(), 2));
  const int innermost = loop.trip_counts.size() - 1;
  for (int level = innermost; level >= 0; --level) {
    index[level] = 0;
    if (first_tile == 0) continue;
    index[level] = first_tile % trip_counts[level];
    first_tile /= trip_counts[level];
    Advance(loop, frame, slots, level, index[level]);
  }
  if (loop.cascade) {
    const Cascade& cascade = *frame.Get(loop.cascade);
    for (const TileOp& carry : frame.Get(cascade.carries)) ClearPartialSums(cascade, carry, slots);
  }
  int64_t tiles_of_unit = 0;
  while (true) {
    if (loop.needed_level < 0 || index[loop.needed_level] < needed_trips) {
      RunTile(loop, frame, slots, SizeAt(loop.rows, trip_counts, index),
              SizeAt(loop.cols, trip_counts, index));
    }
    if (loop.cascade) {
      Carry(loop, frame, slots, index, ++tiles_of_unit);
      if (tiles_of_unit == loop.tiles_per_unit) tiles_of_unit = 0;
    }
    if (--tile_count % kTilesBetweenPolls == 0) {
      if (tile_count == 0) return true;
      if (cancel != nullptr && cancel->is_set()) return false;
    }
    int level = innermost;
    for (; index[level] + 1 == trip_counts[level]; --level) {
      Advance(loop, frame, slots, level, -index[level]);
      index[level] = 0;
    }
    ++index[level];
    Advance(loop, frame, slots, level, 1);
  }
}

inline TileSlot* SetUpSlots(const Loop& loop, const Frame& frame, int task) {
  std::byte* scratch = frame.At(loop.scratch) + task * loop.bytes_per_task;
  std::byte* registers = scratch + loop.state_bytes;
  auto* slots = reinterpret_cast<TileSlot*>(scratch);
  TileSlot* next = slots;
  for (const LoopSlot& slot : frame.Get(loop.slots)) {
    const bool in_register = slot.address.space == LoopSlot::kRegisters;
    *next++ = {in_register ? registers + slot.address.offset : frame.At(slot.address),
               slot.row_stride, slot.col_stride};
  }
  return slots;
}

void RunLoop(const Loop& loop, Frame& frame) {
  if (loop.trip_counts.empty()) {
    return RunTile(loop, frame, SetUpSlots(loop, frame, 0), loop.rows.size, loop.cols.size);
  }
  const int64_t needed_trips =
      loop.needed_level < 0 ? 0
                            : CeilDiv(loop.needed.Of(loop.needed_extent, frame), loop.needed_span);
  // The caller's flag may be clear again by the end.
  CancelFlag stopped;
  frame.Parallel(loop.tasks, [&](int task) {
    const int64_t first = loop.units * task / loop.tasks;
    const int64_t end = loop.units * (task + 1) / loop.tasks;
    if (!RunTiles(loop, frame, SetUpSlots(loop, frame, task), first * loop.tiles_per_unit,
                  (end - first) * loop.tiles_per_unit, needed_trips)) {
      stopped.Set();
    }
  });
  if (stopped.is_set()) frame.Cancel();
}

}  // namespace

PICOHLO_DEFINE_STEP(kLoopKernel, RunLoop);

}  // namespace picohlo
