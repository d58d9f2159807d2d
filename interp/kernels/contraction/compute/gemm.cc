// Matrix products and direct convolutions. A block of panels stays in the L2 cache while all the
// rows pass by, and a tile's rows stay in L1 while it crosses the block.
#include "interp/kernels/contraction/compute/kernels.h"
#include "interp/kernels/contraction/compute/output.h"
#include "interp/kernels/contraction/compute/tile.h"

namespace picohlo::PICOHLO_ISA {
namespace {

// Where the rows of a tile start. The last is repeated to fill it.
struct TileRows {
  ptrdiff_t a[kTallTile];
  ptrdiff_t out[kTallTile];
};

// Walks the rows of a patch.
class RowCursor {
 public:
  RowCursor(const Patch& patch, ptrdiff_t row) : loops_(patch.rows), a_(patch.a), out_(patch.out) {
    for (int i = kNestLoops - 1; row != 0; --i) {
      index_[i] = row % loops_[i].count;
      row /= loops_[i].count;
      a_ += index_[i] * loops_[i].first;
      out_ += index_[i] * loops_[i].second;
    }
  }

  // The rows before the innermost loop starts again.
  ptrdiff_t evenly_spaced() const { return loops_[kInner].count - index_[kInner]; }

  PICOHLO_INLINE void Take(ptrdiff_t count, TileRows& rows) {
    const PairLoop inner = loops_[kInner];
    if (count == kTallTile && kTallTile < evenly_spaced()) {
      PICOHLO_UNROLL
      for (int r = 0; r < kTallTile; ++r, a_ += inner.first, out_ += inner.second) {
        rows.a[r] = a_;
        rows.out[r] = out_;
      }
      index_[kInner] += kTallTile;
      return;
    }
    for (int r = 0; r < kTallTile; ++r) {
      rows.a[r] = a_;
      rows.out[r] = out_;
      if (r + 1 < count) Advance();
    }
    Advance();
  }

 private:
  static constexpr int kInner = kNestLoops - 1;

  PICOHLO_INLINE void Advance() {
    PICOHLO_UNROLL
    for (int i = kInner; i >= 0; --i) {
      a_ += loops_[i].first;
      out_ += loops_[i].second;
      if (++index_[i] < loops_[i].count) return;
      a_ -= index_[i] * loops_[i].first;
      out_ -= index_[i] * loops_[i].second;
      index_[i] = 0;
    }
  }

  const PairLoop* loops_;
  ptrdiff_t index_[kNestLoops] = {};
  ptrdiff_t a_;
  ptrdiff_t out_;
};

// Some columns of one group.
template <typename Kind>
struct Block {
  const typename Kind::A* a;
  // Of the first of the columns.
  const typename Kind::Sum* b;
  ptrdiff_t panel_stride;
  ptrdiff_t first_column;
  Output<typename Kind::Sum> output;
  Lookahead lookahead;
  bool looks_to_next_rows;
};

// Adds the two innermost loops of the depth to a tile.
template <typename Kind, bool kRagged, int kRows, int kVectors, typename T>
PICOHLO_INLINE void AddRuns(const typename Kind::A* const (&a)[kRows], ptrdiff_t a_offset,
                            const T* b, const PairLoop* depth, ptrdiff_t columns,
                            Vec<T> (&sums)[kRows][kVectors], Lookahead& lookahead) {
  for (ptrdiff_t remaining = depth[2].count;; a_offset += depth[2].first, b += depth[2].second) {
    AddRun<Kind, kRagged>(a, a_offset, b, depth[3], columns, sums, lookahead);
    if (--remaining == 0) return;
  }
}

// The tiles of some rows, from column `begin` to `end` of a block.
template <typename Kind, bool kRagged, int kRows, int kVectors>
[[gnu::noinline]] void RunTiles(Block<Kind>& block, const Patch& patch, const TileRows& rows,
                                size_t begin, size_t end) {
  using T = typename Kind::Sum;
  const typename Kind::A* a[kRows];
  PICOHLO_UNROLL
  for (int r = 0; r < kRows; ++r) {
    a[r] = block.a + rows.a[r];
    asm("" : "+r"(a[r]));
  }
  const PairLoop* depth = patch.depth;
  const bool is_deep = depth[0].count != 1 || depth[1].count != 1;
  Lookahead lookahead = block.lookahead;
  for (size_t at = begin; at < end; at += size_t{kVectors} * Vec<T>::kLanes) {
    const ptrdiff_t column = block.first_column + static_cast<ptrdiff_t>(at);
    const auto columns = static_cast<ptrdiff_t>(end - at);
    const ptrdiff_t a_offset = Kind::kDepthwise ? column : 0;
    const T* b = block.b + static_cast<ptrdiff_t>(at / kPanelColumns<T>) * block.panel_stride +
                 at % kPanelColumns<T> + patch.b;
    Vec<T> sums[kRows][kVectors];
    Clear(sums);
    block.output.template PrefetchRows<kRows>(rows.out, column);
    if (__builtin_expect(is_deep, 0)) {
      for (ptrdiff_t i = 0; i < depth[0].count; ++i) {
        for (ptrdiff_t j = 0; j < depth[1].count; ++j) {
          AddRuns<Kind, kRagged>(a, a_offset + i * depth[0].first + j * depth[1].first,
                                 b + i * depth[0].second + j * depth[1].second, depth, columns,
                                 sums, lookahead);
        }
      }
    } else {
      AddRuns<Kind, kRagged>(a, a_offset, b, depth, columns, sums, lookahead);
    }
    block.output.template Write<kRagged>(sums, rows.out, column, columns);
  }
  block.lookahead.address = lookahead.address;
}

template <int kTaps, int kRows>
[[gnu::noinline]] void RunSlidingTiles(const Block<Depthwise<float>>& block, const Patch& patch,
                                       const TileRows& rows, size_t end) {
  constexpr ptrdiff_t kPanel = kPanelColumns<float>;
  const PairLoop lines = patch.depth[2];
  const PairLoop run = patch.depth[3];
  const float* panel = block.b + patch.b;
  for (ptrdiff_t at = 0; at < static_cast<ptrdiff_t>(end);
       at += kPanel, panel += block.panel_stride) {
    const ptrdiff_t column = block.first_column + at;
    const float* a = block.a + rows.a[0] + column;
    const float* b = panel;
    VecF32 sums[kRows][kTileVectors];
    Clear(sums);
    for (ptrdiff_t remaining = lines.count;; a += lines.first, b += lines.second) {
      AddSlidingRun<kTaps>(a, b, run, sums);
      if (--remaining == 0) break;
    }
    block.output.Write<false>(sums, rows.out, column, kPanel);
  }
}

// Whether the patch is one for RunSlidingTiles().
bool Slides(const Patch& patch) {
  const PairLoop& row = patch.rows[kNestLoops - 1];
  const PairLoop& run = patch.depth[kNestLoops - 1];
  return patch.depth[0].count == 1 && patch.depth[1].count == 1 && run.first == row.first &&
         (run.count == 3 || run.count == 5) && row.count >= kTallTile;
}

template <typename Kind>
void RunPatch(Block<Kind>& block, const Patch& patch, Share row_share, size_t columns) {
  constexpr int kVectors = Kind::kVectors;
  constexpr int kRaggedVectors = kVectorBytes == 0 ? 1 : kVectors / 2;
  constexpr bool kMaySlide = kVectorBytes != 0 && std::is_same_v<Kind, Depthwise<float>>;
  const size_t whole = columns - columns % (size_t{kVectors} * Vec<typename Kind::Sum>::kLanes);
  ptrdiff_t remaining = row_share.end - row_share.begin;
  if (remaining == 0) return;
  const bool may_slide = kMaySlide && Slides(patch);
  RowCursor cursor(patch, row_share.begin);
  while (remaining > 0) {
    const ptrdiff_t spaced = Least(remaining, cursor.evenly_spaced());
    const int height = NextTileRows(may_slide && spaced >= kShortTile ? spaced : remaining);
    TileRows rows;
    cursor.Take(Least(height, remaining), rows);
    remaining -= height;
    if (block.looks_to_next_rows) {
      block.lookahead.address = reinterpret_cast<uintptr_t>(block.a + rows.a[kTallTile - 1] +
                                                            patch.depth[kNestLoops - 1].count);
    }
    if (may_slide && spaced >= height) {
      if constexpr (kMaySlide) {
        const bool three = patch.depth[kNestLoops - 1].count == 3;
        const auto tall = three ? RunSlidingTiles<3, kTallTile> : RunSlidingTiles<5, kTallTile>;
        const auto low = three ? RunSlidingTiles<3, kShortTile> : RunSlidingTiles<5, kShortTile>;
        (height == kTallTile ? tall : low)(block, patch, rows, whole);
      }
    } else if (whole != 0 && height == kTallTile) {
      RunTiles<Kind, false, kTallTile, kVectors>(block, patch, rows, 0, whole);
    } else if (whole != 0) {
      RunTiles<Kind, false, kShortTile, kVectors>(block, patch, rows, 0, whole);
    }
    if (whole != columns) {
      RunTiles<Kind, true, kTallTile, kRaggedVectors>(block, patch, rows, whole, columns);
    }
  }
}

// Packs a block of a group into the task's scratch.
template <typename T>
const T* PackBlock(const Gemm& p, const Frame& frame, int task, const GroupOffsets& group,
                   ptrdiff_t column, ptrdiff_t columns) {
  const PanelSource& source = *p.source;
  T* panels = frame.At<T>(p.scratch) + task * p.block_panels * p.panel_stride;
  const ptrdiff_t first = group.b + column * source.column_stride;
  const T* scale = frame.At<T>(p.scale);
  if (source.scale_axis == ScaleAxis::kColumn) scale += group.channel + column;
  p.pack(source, frame.At(p.operands.b) + first * ByteWidth(source.type),
         reinterpret_cast<const std::byte*>(scale), columns, reinterpret_cast<std::byte*>(panels));
  return panels;
}

// Fewer rows have fewer steps in which to fetch the next block.
uintptr_t LookaheadStep(const Gemm& p, const Frame& frame) {
  if (p.needed_rows.extent == 0 || p.looks_to_next_rows) return p.lookahead_step;
  const ptrdiff_t all = p.patches[0].row_count;
  const auto needed = static_cast<ptrdiff_t>(p.needed_rows.Of(all, frame));
  const auto step = static_cast<ptrdiff_t>(p.lookahead_step);
  return needed == 0 ? 0 : Least(step * (all / needed), ptrdiff_t{kPanelBytes});
}

template <typename Kind>
void RunTask(const Gemm& p, const Frame& frame, int task) {
  using T = typename Kind::Sum;
  const ProductOperands& operands = p.operands;
  const auto needed_columns = static_cast<ptrdiff_t>(p.needed_columns.Of(operands.columns, frame));
  const ptrdiff_t panels = (needed_columns + kPanelColumns<T> - 1) / kPanelColumns<T>;
  const int row_tasks = p.split_rows ? operands.tasks : 1;
  const auto groups = static_cast<ptrdiff_t>(
      p.needed_groups.Of(operands.groups[0].count * operands.groups[1].count, frame));
  const Share share(groups * panels, task, p.split_rows ? 1 : operands.tasks);
  const uintptr_t lookahead_step = LookaheadStep(p, frame);
  for (ptrdiff_t unit = share.begin; unit < share.end;) {
    const GroupOffsets group(operands.groups, unit / panels);
    const ptrdiff_t panel = unit % panels;
    const ptrdiff_t count = Least(p.block_panels, Least(panels - panel, share.end - unit));
    const ptrdiff_t column = panel * kPanelColumns<T>;
    const ptrdiff_t columns = Least(count * kPanelColumns<T>, operands.columns - column);
    const T* b = p.source != nullptr ? PackBlock<T>(p, frame, task, group, column, columns)
                                     : frame.At<T>(operands.b) + group.b + panel * p.panel_stride;
    // What follows the last block is most often the next layer's weights.
    const T* next = b + (p.lookahead_step != 0 ? count * p.panel_stride : 0);
    Block<Kind> block = {frame.At<typename Kind::A>(operands.a) + group.a,
                         b,
                         p.panel_stride,
                         column,
                         Output<T>(operands, frame, group),
                         {reinterpret_cast<uintptr_t>(next), lookahead_step},
                         p.looks_to_next_rows};
    for (int i = 0; i < p.patch_count; ++i) {
      const Patch& patch = p.patches[i];
      const auto row_count = static_cast<ptrdiff_t>(p.needed_rows.Of(patch.row_count, frame));
      // Shares are whole tiles, and the tasks take turns at getting the larger.
      Share rows((row_count + kTallTile - 1) / kTallTile,
                 row_tasks == 1 ? 0 : (task + i) % row_tasks, row_tasks);
      rows.begin = Least(rows.begin * kTallTile, row_count);
      rows.end = Least(rows.end * kTallTile, row_count);
      RunPatch(block, patch, rows, columns);
    }
    unit += count;
  }
}

}  // namespace

template <typename T>
void RunGemm(const void* params, Frame& frame) {
  using DenseKind = std::conditional_t<std::is_integral_v<T>, Pairs, Dense<T>>;
  const auto& p = *static_cast<const Gemm*>(params);
  const auto run = p.depthwise ? RunTask<Depthwise<T>> : RunTask<DenseKind>;
  RunTasks(frame, p.operands.tasks, [&](int task) { run(p, frame, task); });
}

template void RunGemm<float>(const void*, Frame&);
template void RunGemm<double>(const void*, Frame&);
template void RunGemm<int32_t>(const void*, Frame&);

}  // namespace picohlo::PICOHLO_ISA
