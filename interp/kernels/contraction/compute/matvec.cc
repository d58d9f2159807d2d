// Products whose time goes into reading `b`, and those too small to set anything up for.
#include "interp/kernels/contraction/compute/kernels.h"
#include "interp/kernels/contraction/compute/output.h"
#include "interp/kernels/contraction/compute/widths.h"

namespace picohlo::PICOHLO_ISA {
namespace {

// The sums that are made before any is written out.
constexpr ptrdiff_t kChunkBytes = kVectorBytes == 0 ? 256 : 4096;
// Independent sums, enough to hide the latency of a multiply-add.
constexpr int kChains = 8;

// Adds `depth` rows of `b` to the `vectors` whole vectors of sums that start at `first`.
template <typename T, typename Stored>
PICOHLO_INLINE void AddRows(const MatVec& p, const T* a, const Stored* b, ptrdiff_t depth,
                            size_t first, ptrdiff_t vectors, T* sums) {
  size_t columns[kChains];
  const Stored* from[kChains];
  Vec<T> chains[kChains];
  PICOHLO_UNROLL
  for (int v = 0; v < kChains; ++v) {
    // Spare chains repeat the last vector.
    columns[v] = first + Least(v, vectors - 1) * Vec<T>::kLanes;
    from[v] = b + static_cast<ptrdiff_t>(columns[v] / kPanelColumns<T>) * p.panel_stride +
              columns[v] % kPanelColumns<T>;
    chains[v] = Vec<T>::Load(sums + columns[v]);
  }
  const ptrdiff_t stride = p.depth_stride;
  for (ptrdiff_t k = 0, offset = 0; k < depth; ++k, offset += stride) {
    asm("" : "+r"(offset));
    const Vec<T> x = Vec<T>::Splat(a[k]);
    PICOHLO_UNROLL
    for (int v = 0; v < kChains; ++v) {
      chains[v] = Fma(x, LoadWidened<T>(from[v] + offset), chains[v]);
    }
  }
  PICOHLO_UNROLL
  for (int v = 0; v < kChains; ++v) chains[v].Store(sums + columns[v]);
}

// For a `b` whose columns are adjacent.
template <typename T, typename Stored>
void SumAcross(const MatVec& p, const T* a, const Stored* b, ptrdiff_t columns, T* sums) {
  constexpr ptrdiff_t kLanes = Vec<T>::kLanes;
  const ptrdiff_t vectors = (p.packed ? columns + kLanes - 1 : columns) / kLanes;
  for (ptrdiff_t v = 0; v < vectors; ++v) Vec<T>::Zero().Store(sums + v * kLanes);
  // Long rows are read a few at a time from end to end, which prefetchers can follow.
  const ptrdiff_t band = p.packed || vectors <= kChains ? p.depth : 16;
  for (ptrdiff_t k = 0; k < p.depth; k += band) {
    for (ptrdiff_t v = 0; v < vectors; v += kChains) {
      AddRows(p, a + k, b + k * p.depth_stride, Least(band, p.depth - k), v * kLanes, vectors - v,
              sums);
    }
  }
  const ptrdiff_t done = vectors * kLanes;
  if (done >= columns) return;
  // The last vector overlaps the one before, if there is one.
  const ptrdiff_t first = vectors > 0 ? columns - kLanes : 0;
  Vec<T> sum = Vec<T>::Zero();
  for (ptrdiff_t k = 0; k < p.depth; ++k) {
    sum = Fma(Vec<T>::Splat(a[k]), LoadSome<T>(b + k * p.depth_stride + first, 1, columns - first),
              sum);
  }
  sum.Store(sums + first);
}

// Each column has 32 bytes of partial sums on every target.
template <typename T>
constexpr int kPartialSums = 32 / sizeof(T);
template <typename T>
constexpr int kParts = kPartialSums<T> / Vec<T>::kLanes;

// Lane c is the total of column c, added up by halves.
template <typename T>
PICOHLO_INLINE Vec<T> Totals(Vec<T> (&partial)[kParts<T>][Vec<T>::kLanes]) {
  constexpr int kLanes = Vec<T>::kLanes;
  using Bits = std::conditional_t<std::is_integral_v<T>, float, T>;
  Vec<T> terms[kPartialSums<T>];
  PICOHLO_UNROLL
  for (int part = 0; part < kParts<T>; ++part) {
    Vec<Bits> square[kLanes];
    PICOHLO_UNROLL
    for (int c = 0; c < kLanes; ++c) square[c] = BitCast<Bits>(partial[part][c]);
    Transpose(square);
    PICOHLO_UNROLL
    for (int c = 0; c < kLanes; ++c) terms[part * kLanes + c] = BitCast<T>(square[c]);
  }
  if constexpr (kPartialSums<T> == 8) {
    PICOHLO_UNROLL
    for (int i = 0; i < 4; ++i) terms[i] = terms[i] + terms[i + 4];
  }
  return (terms[0] + terms[2]) + (terms[1] + terms[3]);
}

// The last `count` elements of a column, with zeros after them.
template <typename T, typename Stored>
[[gnu::noinline]] Vec<T> LoadTail(const Stored* from, ptrdiff_t at, ptrdiff_t count) {
  return at < count ? LoadSome<T>(from + at, 1, LanesWithin<T>(count - at)) : Vec<T>::Zero();
}

// For a `b` whose depth is adjacent.
template <typename T, typename Stored>
void SumAlong(const MatVec& p, const T* a, const Stored* b, ptrdiff_t columns, T* sums) {
  constexpr ptrdiff_t kLanes = Vec<T>::kLanes;

  const ptrdiff_t whole = p.depth - p.depth % kPartialSums<T>;
  // Each lane has a share of the columns, so that it reads one long stream.
  const ptrdiff_t share = (columns + kLanes - 1) / kLanes;
  for (ptrdiff_t column = 0; column < share; ++column) {
    const Stored* from[kLanes];
    Vec<T> partial[kParts<T>][kLanes];
    PICOHLO_UNROLL
    for (int c = 0; c < kLanes; ++c) {
      from[c] = b + Least(column + c * share, columns - 1) * p.column_stride;
      PICOHLO_UNROLL
      for (int part = 0; part < kParts<T>; ++part) partial[part][c] = Vec<T>::Zero();
    }
    for (ptrdiff_t k = 0; k < whole; k += kPartialSums<T>) {
      PICOHLO_UNROLL
      for (int part = 0; part < kParts<T>; ++part) {
        const ptrdiff_t at = k + part * kLanes;
        const Vec<T> x = Vec<T>::Load(a + at);
        PICOHLO_UNROLL
        for (int c = 0; c < kLanes; ++c) {
          partial[part][c] = Fma(x, LoadWidened<T>(from[c] + at), partial[part][c]);
        }
      }
    }
    if (whole != p.depth) {
      PICOHLO_UNROLL
      for (int part = 0; part < kParts<T>; ++part) {
        const ptrdiff_t at = whole + part * kLanes;
        const Vec<T> x = LoadTail<T>(a, at, p.depth);
        PICOHLO_UNROLL
        for (int c = 0; c < kLanes; ++c) {
          partial[part][c] = Fma(x, LoadTail<T>(from[c], at, p.depth), partial[part][c]);
        }
      }
    }
    T totals[kLanes];
    Totals<T>(partial).Store(totals);
    PICOHLO_UNROLL
    for (int c = 0; c < kLanes; ++c) sums[column + c * share] = totals[c];
  }
}

// Makes the sums of `columns` columns, the first of which is at offset `first` of `b`.
template <ProductTypes kTypes, typename T>
void Sum(const MatVec& p, const T* a, const std::byte* b, ptrdiff_t first, ptrdiff_t columns,
         T* sums) {
  const auto sum = [&]<typename Stored>(Stored) {
    const Stored* from = reinterpret_cast<const Stored*>(b) + first;
    p.column_stride == 1 ? SumAcross(p, a, from, columns, sums)
                         : SumAlong(p, a, from, columns, sums);
  };
  if constexpr (kTypes == ProductTypes::kNarrow) {
    VisitWidening<kTypes>(p.b_type, [&]<typename Stored>(Stored, T) { sum(Stored{}); });
  } else {
    sum(std::conditional_t<std::is_integral_v<T>, int8_t, T>{});
  }
}

template <bool kRagged, typename T>
PICOHLO_INLINE void WriteVector(const Output<T>& output, const T* sums, const T* scales,
                                ptrdiff_t row, ptrdiff_t column, ptrdiff_t columns) {
  Vec<T> sum[1][1] = {{Vec<T>::Load(sums)}};
  if (scales != nullptr) sum[0][0] = sum[0][0] * LoadColumns<kRagged>(scales + column, 0, columns);
  output.template Write<kRagged>(sum, &row, column, columns);
}

template <ProductTypes kTypes>
void RunMatVecTask(const MatVec& p, const Frame& frame, int task) {
  using T = SumOf<kTypes>;
  constexpr ptrdiff_t kLanes = Vec<T>::kLanes;
  constexpr ptrdiff_t kPanel = kPanelColumns<T>;
  const ProductOperands& operands = p.operands;
  const ptrdiff_t panels = (operands.columns + kPanel - 1) / kPanel;
  const Share share(operands.groups[0].count * operands.groups[1].count * panels, task,
                    operands.tasks);
  ptrdiff_t panel = share.begin == 0 ? 0 : share.begin % panels;
  ptrdiff_t group_index = share.begin == 0 ? 0 : share.begin / panels;
  alignas(kPanelBytes) T sums[kChunkBytes / sizeof(T)];
  for (ptrdiff_t unit = share.begin; unit < share.end;) {
    const GroupOffsets group(operands.groups, group_index);
    const Output<T> output(operands, frame, group);
    const T* scales = p.has_column_scales ? frame.At<T>(p.column_scales) + group.channel : nullptr;
    const ptrdiff_t count =
        Least(kChunkBytes / kPanelBytes, Least(panels - panel, share.end - unit));
    const ptrdiff_t column = panel * kPanel;
    const ptrdiff_t columns = Least(count * kPanel, operands.columns - column);
    for (ptrdiff_t r = 0; r < p.rows.count; ++r) {
      Sum<kTypes>(p, frame.At<T>(operands.a) + group.a + r * p.rows.first, frame.At(operands.b),
                  group.b + panel * p.panel_stride, columns, sums);
      const ptrdiff_t row = r * p.rows.second;
      ptrdiff_t c = 0;
      for (; c + kLanes <= columns; c += kLanes) {
        WriteVector<false>(output, sums + c, scales, row, column + c, kLanes);
      }
      if (c < columns) WriteVector<true>(output, sums + c, scales, row, column + c, columns - c);
    }
    unit += count;
    panel += count;
    if (panel == panels) panel = 0, ++group_index;
  }
}

template <typename T>
PICOHLO_INLINE void MultiplyTiny(const TinyGemm& p, const T* a, const T* b, const Output<T>& output,
                                 ptrdiff_t out) {
  for (ptrdiff_t column = 0; column < p.operands.columns; column += Vec<T>::kLanes) {
    const ptrdiff_t columns = LanesWithin<T>(p.operands.columns - column);
    Vec<T> weights[TinyGemm::kMaxDepth];
    for (ptrdiff_t k = 0; k < p.depth.count; ++k) {
      weights[k] =
          LoadSome<T>(b + column * p.column_stride + k * p.depth.second, p.column_stride, columns);
    }
    for (ptrdiff_t r = 0; r < p.rows.count; ++r) {
      Vec<T> sum[1][1] = {{Vec<T>::Zero()}};
      for (ptrdiff_t k = 0; k < p.depth.count; ++k) {
        sum[0][0] =
            Fma(Vec<T>::Splat(a[r * p.rows.first + k * p.depth.first]), weights[k], sum[0][0]);
      }
      const ptrdiff_t row = out + r * p.rows.second;
      output.template Write<true>(sum, &row, column, columns);
    }
  }
}

template <typename T>
void RunTinyTask(const TinyGemm& p, const Frame& frame, int task) {
  const ProductOperands& operands = p.operands;
  const GroupLoop inner = operands.groups[1];
  const Output<T> output(operands, frame, GroupOffsets(operands.groups, 0));
  const Share share(operands.groups[0].count * inner.count, task, operands.tasks);
  for (ptrdiff_t index = share.begin; index < share.end;) {
    // Finding a group takes a division, which may cost more than its product.
    const GroupOffsets group(operands.groups, index);
    const ptrdiff_t count =
        Least(share.end - index, inner.count - (index == 0 ? 0 : index % inner.count));
    for (ptrdiff_t i = 0; i < count; ++i) {
      MultiplyTiny(p, frame.At<T>(operands.a) + group.a + i * inner.a,
                   frame.At<T>(operands.b) + group.b + i * inner.b, output,
                   group.out + i * inner.out);
    }
    index += count;
  }
}

}  // namespace

template <ProductTypes kTypes>
void RunMatVec(const void* params, Frame& frame) {
  const auto& p = *static_cast<const MatVec*>(params);
  RunTasks(frame, p.operands.tasks, [&](int task) { RunMatVecTask<kTypes>(p, frame, task); });
}

template void RunMatVec<ProductTypes::kF32>(const void*, Frame&);
template void RunMatVec<ProductTypes::kNarrow>(const void*, Frame&);
template void RunMatVec<ProductTypes::kF64>(const void*, Frame&);
template void RunMatVec<ProductTypes::kInteger>(const void*, Frame&);

template <typename T>
void RunTinyGemm(const void* params, Frame& frame) {
  const auto& p = *static_cast<const TinyGemm*>(params);
  RunTasks(frame, p.operands.tasks, [&](int task) { RunTinyTask<T>(p, frame, task); });
}

template void RunTinyGemm<float>(const void*, Frame&);
template void RunTinyGemm<double>(const void*, Frame&);

}  // namespace picohlo::PICOHLO_ISA
