#include "interp/kernels/collective/kernels.h"

#include <algorithm>
#include <cstring>

#include "interp/math/sum_order.h"

namespace picohlo {
namespace {

TileSlot Row(const std::byte* data, int width) { return {const_cast<std::byte*>(data), 0, width}; }

void Apply(const Frame& frame, TileOp op, int64_t count, TileSlot out, TileSlot first,
           TileSlot second = {}) {
  if (!op.function) return;
  const TileSlot slots[] = {out, first, second};
  frame.Get(op.function)(op, slots, 1, static_cast<ptrdiff_t>(count));
}

void Combine(const Frame& frame, const TileReducer& tiles, int64_t count, TileSlot sums,
             TileSlot terms) {
  Apply(frame, tiles.apply, count, sums, tiles.is_swapped ? terms : sums,
        tiles.is_swapped ? sums : terms);
}

// Reduces a register's worth of elements at a time, in their compute type.
void ReduceInRegisters(const Frame& frame, const CollectiveParams& params, std::byte* sums,
                       collective::Terms terms, int members, int64_t count,
                       const std::byte* registers) {
  const TileReducer& tiles = params.tiles;
  const bool is_narrow = static_cast<bool>(tiles.widen.function);
  const int width = params.plan.width;
  const int wide = is_narrow ? 4 : width;
  const int64_t capacity = TileReducer::kRegisterBytes / wide;
  const TileSlot total = Row(registers, wide);
  const TileSlot block = Row(total.data + TileReducer::kRegisterBytes, wide);
  const TileSlot term = Row(block.data + TileReducer::kRegisterBytes, wide);
  for (int64_t start = 0; start < count; start += capacity) {
    const int64_t size = std::min(count - start, capacity);
    const auto move = [&](TileOp convert, TileSlot to, TileSlot from) {
      if (is_narrow) return Apply(frame, convert, size, to, from);
      std::memcpy(to.data, from.data, static_cast<size_t>(size * width));
    };
    for (int first = 0, end = 0; first < members; first = end) {
      end = tiles.is_blocked ? std::min(members, first + int{kMaxSumRun}) : members;
      const TileSlot partial = first == 0 ? total : block;
      for (int i = first; i < end; ++i) {
        move(tiles.widen, i == first ? partial : term, Row(terms(i) + start * width, width));
        if (i == first) continue;
        Combine(frame, tiles, size, partial, term);
        if (!tiles.rounds_once) Apply(frame, tiles.round, size, partial, partial);
      }
      if (first > 0) Combine(frame, tiles, size, total, block);
    }
    if (tiles.rounds_once) Apply(frame, tiles.round, size, total, total);
    move(tiles.narrow, Row(sums + start * width, width), total);
  }
}

void ReduceByCalls(const CollectiveParams& params, std::byte* sums, const std::byte* terms,
                   int64_t count, Frame& frame) {
  const int width = params.plan.width;
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(frame.At(frame.Get(params.callee.parameters)[0]), sums + i * width, width);
    std::memcpy(frame.At(frame.Get(params.callee.parameters)[1]), terms + i * width, width);
    if (!frame.Call(params.callee)) return;
    std::memcpy(sums + i * width, frame.At(frame.Get(params.callee.results)[0]), width);
  }
}

void RunCollective(const CollectiveParams& params, Frame& frame) {
  std::byte* scratch = frame.At(params.scratch);
  const int width = params.plan.width;
  const auto reducer = [&](std::byte* sums, collective::Terms terms, int members, int64_t count) {
    if (params.register_bytes() > 0) {
      ReduceInRegisters(frame, params, sums, terms, members, count, scratch);
      return OkStatus();
    }
    for (int i = 1; i < members && frame.status().ok(); ++i) {
      if (!params.tiles.apply.function) {
        ReduceByCalls(params, sums, terms(i), count, frame);
      } else {
        Combine(frame, params.tiles, count, Row(sums, width), Row(terms(i), width));
      }
    }
    return frame.status();
  };
  const List<Address> arrays = frame.Get(params.arrays);
  const auto operand = [&](int i) { return frame.At(arrays[i]); };
  const auto result = [&](int i) { return frame.At(arrays[arrays.size() / 2 + i]); };
  const Status status = collective::Run(params.plan, frame.Get(params.groups),
                                        {operand, result, scratch + params.register_bytes()},
                                        reducer, frame.options().collectives);
  if (status.ok()) return;
  if (params.line > 0) {
    (void)Prefixed(frame, status, frame.Get(params.name), " (line ", params.line, "): ");
  } else {
    (void)Prefixed(frame, status, frame.Get(params.name), ": ");
  }
}

void RunPartitionId(const PartitionIdParams& params, Frame& frame) {
  const StatusOr<int> own =
      collective::OwnPartition(frame.options().collectives, params.partitions);
  if (!own.ok()) (void)Prefixed(frame, own.status(), "partition-id: ");
  *frame.At<uint32_t>(params.result) = static_cast<uint32_t>(*own);
}

}  // namespace

PICOHLO_DEFINE_STEP(kCollectiveKernel, RunCollective);
PICOHLO_DEFINE_STEP(kPartitionIdKernel, RunPartitionId);

}  // namespace picohlo
