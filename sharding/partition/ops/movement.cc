// Ops that move elements by amounts that are known while compiling.
#include <algorithm>

#include "sharding/partition/ops/ops.h"

namespace picohlo::spmd {
namespace {

// What each tile of dimension `dim` of the result needs of an operand, whose element
// `start + i * stride` is the result's element i. A negative stride is -1.
Cover Strided(SplitOp& s, int operand, int dim, int64_t start, int64_t stride) {
  const Split split = s.SplitAt(operand, dim);
  const int64_t size = s.op.dims()[dim];
  const int64_t chunk = ShardSize(size, split);
  const int64_t length = stride < 0 ? chunk : (chunk - 1) * stride + 1;
  return {s.temp, split, length, s.op.operand(operand)->dims()[dim], [&](int tile) {
            const int64_t origin = start + tile * chunk * stride - (stride < 0 ? chunk - 1 : 0);
            const int64_t count = std::min(chunk, size - tile * chunk);
            return Span{origin, origin, origin + (stride < 0 ? chunk : (count - 1) * stride + 1)};
          }};
}

// The elements of a reshape's factor that each tile holds, in row-major order.
Cover RunCover(SplitOp& s, int array, int factor) {
  const Dims whole = s.rule().arrays()[array].dims();
  const Tiling tiling = s.TilingOf(array);
  int64_t size = 1;
  int64_t length = 1;
  // Only the last dimension that is split has more than one index in a tile, or any padding.
  int64_t row = 1;
  int tiles_in_row = 1;
  for (int d = 0; d < whole.size(); ++d) {
    if (s.rule().FactorOf(array, d) != factor) continue;
    size *= whole[d];
    length *= ShardSize(whole[d], tiling.dims[d]);
    row = tiling.dims[d].is_split() ? whole[d] : row * whole[d];
    if (tiling.dims[d].is_split()) tiles_in_row = tiling.dims[d].count();
  }
  return {s.temp, s.strategy[factor], length, size, [&](int tile) {
            const int64_t row_start = tile / tiles_in_row * row;
            const int64_t origin = row_start + tile % tiles_in_row * length;
            return Span{origin, origin, row_start + row};
          }};
}

}  // namespace

Instruction* SplitSlice(SplitOp& s) {
  Cover* wanted = s.temp.NewArray<Cover>(s.op.rank());
  if (wanted == nullptr) return nullptr;
  PerDim<SliceDim> ranges = s.op.Get(attr::kSlice);
  const DimVector shard = s.ResultDims();
  for (int d = 0; d < s.op.rank(); ++d) {
    if (s.IsSplitAs(FactorKind::kShifted, 0, d)) {
      wanted[d] = Strided(s, 0, d, ranges[d].start, ranges[d].stride);
      ranges[d] = {0, wanted[d].length(), ranges[d].stride};
    } else if (s.SplitAt(0, d).is_split()) {
      ranges[d] = {0, shard[d]};
    }
  }
  return s.b.Slice(s.Fetch(0, {wanted, s.op.rank()}), ranges);
}

Instruction* SplitReverse(SplitOp& s) {
  Cover* wanted = s.temp.NewArray<Cover>(s.op.rank());
  if (wanted == nullptr) return nullptr;
  for (const int64_t d : s.op.dimensions()) {
    wanted[d] = Strided(s, 0, static_cast<int>(d), s.op.dims()[d] - 1, -1);
  }
  return s.Local({s.Fetch(0, {wanted, s.op.rank()})});
}

Instruction* SplitConcatenate(SplitOp& s) {
  const auto dim = static_cast<int>(s.op.dimensions()[0]);
  const Split split = s.SplitAt(0, dim);
  if (!split.is_split()) {
    Vector<Instruction*> parts(s.temp);
    for (int i = 0; i < s.operands.size(); ++i) parts.push_back(s.Operand(i));
    return s.Local(parts);
  }
  Cover* wanted = s.temp.NewArray<Cover>(s.op.rank());
  if (wanted == nullptr) return nullptr;
  // Each operand is right from its start on, until the next takes over.
  Instruction* result = nullptr;
  int64_t start = 0;
  for (int i = 0; i < s.operands.size(); ++i) {
    wanted[dim] = Strided(s, i, dim, -start, 1);
    Instruction* part = s.Fetch(i, {wanted, s.op.rank()});
    result = i == 0 ? part
                    : s.b.KeepRange(
                          part, dim, [&](int p) { return -wanted[dim].Of(p).origin; },
                          [](int) { return ShardBuilder::kAny; }, result);
    start += s.op.operand(i)->dims()[dim];
  }
  return result;
}

// Flattens each factor, and moves the edges of its tiles to where the result has them.
Instruction* SplitReshape(SplitOp& s) {
  const int rank = s.strategy.size();
  Cover* covers = s.temp.NewArray<Cover>(int64_t{2} * rank);
  if (covers == nullptr) return nullptr;
  DimVector flat;
  bool moves = false;
  for (int factor = 0; factor < rank; ++factor) {
    const Cover& from = covers[factor] = RunCover(s, 0, factor);
    const Cover& to = covers[rank + factor] = RunCover(s, 1, factor);
    flat.push_back(from.length());
    moves |= from.length() != to.length();
    for (int tile = 0; tile < from.split().count(); ++tile) {
      moves |= from.OfTile(tile).origin != to.OfTile(tile).origin ||
               from.OfTile(tile).end != to.OfTile(tile).end;
    }
  }
  Instruction* x = s.Operand(0);
  if (moves) {
    x = Exchange(s.b, s.b.Reshape(x, flat), s.TilingOf(0).manual, {covers, rank},
                 {covers + rank, rank});
  }
  return x != nullptr ? s.b.Reshape(x, s.ResultDims()) : nullptr;
}

}  // namespace picohlo::spmd
