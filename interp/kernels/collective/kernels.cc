#include "interp/kernels/collective/kernels.h"

#include <algorithm>
#include <cstring>

namespace picohlo {
namespace {

TileSlot Row(const std::byte* data, int width) { return {const_cast<std::byte*>(data), 0, width}; }

void Apply(TileOp op, int64_t count, TileSlot out, TileSlot first, TileSlot second = {}) {
  if (op.function == nullptr) return;
  op.out = 0;
  op.in[0] = 1;
  op.in[1] = op.in[2] = 2;
  const TileSlot slots[] = {out, first, second};
  op.function(op, slots, 1, static_cast<ptrdiff_t>(count));
}

void ReduceWide(const TileReducer& tiles, int64_t count, TileSlot sums, TileSlot terms) {
  Apply(tiles.apply, count, sums, tiles.is_swapped ? terms : sums, tiles.is_swapped ? sums : terms);
}

void ReduceNarrow(const CollectiveParams& params, std::byte* sums, const std::byte* terms,
                  int64_t count, const std::byte* registers) {
  const TileReducer& tiles = params.tiles;
  const int width = params.plan.width;
  const TileSlot wide_sums = Row(registers, 4);
  const TileSlot wide_terms = Row(registers + TileReducer::kRegisterBytes, 4);
  for (int64_t start = 0; start < count; start += TileReducer::kRegisterElements) {
    const int64_t size = std::min<int64_t>(count - start, TileReducer::kRegisterElements);
    Apply(tiles.widen, size, wide_sums, Row(sums + start * width, width));
    Apply(tiles.widen, size, wide_terms, Row(terms + start * width, width));
    ReduceWide(tiles, size, wide_sums, wide_terms);
    Apply(tiles.round, size, wide_sums, wide_sums);
    Apply(tiles.narrow, size, Row(sums + start * width, width), wide_sums);
  }
}

void ReduceByCalls(const CollectiveParams& params, std::byte* sums, const std::byte* terms,
                   int64_t count, Frame& frame) {
  const int width = params.plan.width;
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(frame.At(params.callee.parameters[0]), sums + i * width, width);
    std::memcpy(frame.At(params.callee.parameters[1]), terms + i * width, width);
    if (!frame.Call(params.callee)) return;
    std::memcpy(sums + i * width, frame.At(params.callee.results[0]), width);
  }
}

}  // namespace

void RunCollective(const CollectiveParams& params, Frame& frame) {
  std::byte* scratch = frame.At(params.scratch);
  const auto reducer = [&](std::byte* sums, const std::byte* terms, int64_t count) {
    if (params.tiles.apply.function == nullptr) {
      ReduceByCalls(params, sums, terms, count, frame);
    } else if (params.tiles.widen.function != nullptr) {
      ReduceNarrow(params, sums, terms, count, scratch);
    } else {
      ReduceWide(params.tiles, count, Row(sums, params.plan.width), Row(terms, params.plan.width));
    }
    return frame.status();
  };
  const auto operand = [&](int i) { return frame.At(params.operands[i]); };
  const auto result = [&](int i) { return frame.At(params.results[i]); };
  const Status status =
      collective::Run(params.plan, {operand, result, scratch + params.register_bytes()}, reducer,
                      frame.options().collectives);
  if (status.ok()) return;
  if (params.line > 0) {
    (void)Prefixed(frame, status, params.plan.opcode, " (line ", params.line, "): ");
  } else {
    (void)Prefixed(frame, status, params.plan.opcode, ": ");
  }
}

void RunPartitionId(const PartitionIdParams& params, Frame& frame) {
  const StatusOr<int> own =
      collective::OwnPartition(frame.options().collectives, params.partitions);
  if (!own.ok()) (void)Prefixed(frame, own.status(), "partition-id: ");
  *frame.At<uint32_t>(params.result) = static_cast<uint32_t>(*own);
}

}  // namespace picohlo
