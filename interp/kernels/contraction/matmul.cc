// A GEMM of two arrays that needs no workspace. Blocks of `b` are packed into the last rows of
// the result, and those rows are then made from short panels on the stack. A sum that is cut along
// its depth waits in the result, so each has the bits that Gemm gives it.
#include "interp/kernels/contraction/entry_points.h"
#include "interp/kernels/contraction/output.h"
#include "interp/kernels/contraction/tile.h"

namespace picohlo::PICOHLO_ISA {
namespace {

constexpr ptrdiff_t kPanel = kPanelColumns<float>;
constexpr ptrdiff_t kLanes = VecF32::kLanes;
// The panel on the stack is so deep, and so many rows meet it at a time.
constexpr ptrdiff_t kShortDepth = kVectorBytes == 0 ? 16 : 128;
constexpr ptrdiff_t kBandRows = 96;

// Packed panels, and the part of one GEMM that they are for.
struct Block {
  const Output<float>& output;
  // These two start at row 0, and `a` at the block's depth.
  const float* a;
  float* out;
  PairLoop rows;
  const float* panels;
  ptrdiff_t depth;
  ptrdiff_t first_column;
  bool begins_sums;
  bool ends_sums;
};

// The tiles of up to kRows rows, from column `begin` to `end` of a block.
template <int kRows, bool kRagged>
[[gnu::noinline]] void RunTiles(const Block& block, ptrdiff_t row, ptrdiff_t count, ptrdiff_t begin,
                                ptrdiff_t end, Lookahead lookahead) {
  const float* a[kRows];
  ptrdiff_t rows[kRows];
  PICOHLO_UNROLL
  for (int r = 0; r < kRows; ++r) {
    a[r] = block.a + (row + Least(r, count - 1)) * block.rows.first;
    rows[r] = (row + Least(r, count - 1)) * block.rows.second;
    asm("" : "+r"(a[r]));
  }
  for (ptrdiff_t at = begin; at < end; at += kTileVectors * kLanes) {
    const ptrdiff_t column = block.first_column + at;
    float* out = block.out + column;
    VecF32 sums[kRows][kTileVectors];
    PICOHLO_UNROLL
    for (int r = 0; r < kRows; ++r) {
      if (kVectorBytes != 0) __builtin_prefetch(out + rows[r] + kPanel - 1, 1);
      PICOHLO_UNROLL
      for (int v = 0; v < kTileVectors; ++v) {
        sums[r][v] =
            block.begins_sums ? VecF32::Zero() : LoadColumns<kRagged>(out + rows[r], v, end - at);
      }
    }
    AddAdjacentRun<Dense<float>>(a, 0,
                                 block.panels + (at - at % kPanel) * block.depth + at % kPanel,
                                 block.depth, sums, lookahead);
    if (block.ends_sums) {
      block.output.Write<kRagged>(sums, rows, column, end - at);
      continue;
    }
    PICOHLO_UNROLL
    for (int r = 0; r < kRows; ++r) {
      PICOHLO_UNROLL
      for (int v = 0; v < kTileVectors; ++v) {
        sums[r][v].StorePartial(out + rows[r] + v * kLanes,
                                kRagged ? LanesWithin<float>(end - at - v * kLanes) : kLanes);
      }
    }
  }
}

// Where blocks are packed, and how large they are.
struct BlockSpace {
  float* panels;
  ptrdiff_t depth;
  ptrdiff_t columns;
};

void RunBlock(const Block& block, Share rows, ptrdiff_t columns, Lookahead next_b) {
  const ptrdiff_t whole = columns - columns % (kTileVectors * kLanes);
  const ptrdiff_t panels = (columns + kPanel - 1) / kPanel;
  const ptrdiff_t b_rows_per_tile = block.depth * kTallTile / (rows.end - rows.begin) + 1;
  for (ptrdiff_t row = rows.begin; row < rows.end;) {
    const ptrdiff_t count = Least(NextTileRows(rows.end - row), rows.end - row);
    for (ptrdiff_t i = 0; next_b.step != 0 && i < b_rows_per_tile; ++i) {
      Prefetch(next_b.address);
      next_b.address += next_b.step;
    }
    // The next rows of `a` are all in one piece only if the block has the whole depth.
    const Lookahead next_a = {
        reinterpret_cast<uintptr_t>(block.a + (row + count - 1) * block.rows.first + block.depth),
        block.depth == block.rows.first ? (kTallTile * sizeof(float) + panels - 1) / panels : 0};
    const auto run = count > kShortTile ? RunTiles<kTallTile, false> : RunTiles<kShortTile, false>;
    run(block, row, count, 0, whole, next_a);
    if (whole != columns) RunTiles<kTallTile, true>(block, row, count, whole, columns, next_a);
    row += count;
  }
}

// Makes some rows of one group.
void MultiplyGroup(const Matmul& p, const Frame& frame, ptrdiff_t group_index, Share rows,
                   const BlockSpace& space) {
  const GemmOperands& operands = p.operands;
  const GroupOffsets group(operands.groups, group_index);
  const Output<float> output(operands, frame, group);
  PanelSource source = p.source;
  PairLoop& run = source.depth[kNestLoops - 1];
  const ptrdiff_t depth = run.count;
  const bool prefetches = space.columns == kPanel && source.column_stride == 1;
  for (ptrdiff_t k = 0; k < depth; k += space.depth) {
    run.count = Least(space.depth, depth - k);
    source.panel_stride = run.count * kPanel;
    for (ptrdiff_t column = 0; column < operands.columns; column += space.columns) {
      const ptrdiff_t columns = Least(space.columns, operands.columns - column);
      const float* b =
          frame.At<float>(operands.b) + group.b + k * run.first + column * source.column_stride;
      frame.Get(p.pack)(source, reinterpret_cast<const std::byte*>(b), nullptr, columns,
                        reinterpret_cast<std::byte*>(space.panels));
      const Block block = {output,
                           frame.At<float>(operands.a) + group.a + k,
                           frame.At<float>(operands.out) + group.out,
                           p.rows,
                           space.panels,
                           run.count,
                           column,
                           k == 0,
                           k + run.count == depth};
      RunBlock(block, rows, columns,
               {reinterpret_cast<uintptr_t>(b) + 2 * kPanelBytes - sizeof(float),
                prefetches ? run.first * sizeof(float) : 0});
    }
  }
}

// The rows are counted through all the groups, and taken at most `band` at a time.
void MultiplyRows(const Matmul& p, const Frame& frame, ptrdiff_t begin, ptrdiff_t end,
                  ptrdiff_t band, const BlockSpace& space) {
  while (begin < end) {
    const ptrdiff_t first = begin % p.rows.count;
    const Share rows(first, first + Least(band, Least(end - begin, p.rows.count - first)));
    MultiplyGroup(p, frame, begin / p.rows.count, rows, space);
    begin += rows.end - first;
  }
}

void RunTask(const Matmul& p, const Frame& frame, int task) {
  const GemmOperands& operands = p.operands;
  const Share share(operands.groups[0].count * operands.groups[1].count * p.rows.count, task,
                    operands.tasks);
  const ptrdiff_t first_lent = share.end - p.lent_rows;
  const auto lent =
      reinterpret_cast<uintptr_t>(frame.At<float>(operands.out) + first_lent * operands.columns);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the caller's result may have any alignment.
  auto* aligned = reinterpret_cast<float*>((lent + kPanelBytes - 1) / kPanelBytes * kPanelBytes);
  if (p.lent_rows != 0) {
    MultiplyRows(p, frame, share.begin, first_lent, p.rows.count,
                 {aligned, p.block_depth, p.block_panels * kPanel});
  }
  alignas(kPanelBytes) float panel[kShortDepth * kPanel];
  MultiplyRows(p, frame, p.lent_rows != 0 ? first_lent : share.begin, share.end, kBandRows,
               {panel, kShortDepth, kPanel});
}

}  // namespace

void RunMatmul(const void* params, Frame& frame) {
  const auto& p = *static_cast<const Matmul*>(params);
  RunTasks(frame, p.operands.tasks, [&](int task) { RunTask(p, frame, task); });
}

}  // namespace picohlo::PICOHLO_ISA
