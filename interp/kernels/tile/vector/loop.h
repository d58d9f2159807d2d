// Makes a TileFunction out of a function of vectors.
#ifndef PICOHLO_INTERP_KERNELS_TILE_VECTOR_LOOP_H_
#define PICOHLO_INTERP_KERNELS_TILE_VECTOR_LOOP_H_

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "interp/kernels/simd/batch.h"
#include "interp/kernels/simd/vec.h"
#include "interp/kernels/tile/tile_op.h"
#include "interp/kernels/tile/vector/ports.h"

namespace picohlo::PICOHLO_ISA {

// The current row of one slot. An input that repeats along the row costs a well-predicted branch
// for each batch, where a copy of the loop for each combination would triple the code.
template <typename P>
class Cursor {
 public:
  using Lane = typename P::Lane;
  using V = Vec<Lane>;
  static constexpr ptrdiff_t kWidth = sizeof(typename P::Stored);
  static constexpr bool kHasPartial = std::is_same_v<P, Port<Lane>>;

  PICOHLO_INLINE Cursor(const TileSlot& slot, ptrdiff_t cols)
      : row_(slot.data), row_stride_(slot.row_stride), repeats_(slot.col_stride == 0 && cols > 1) {}

  // Whether the tile can be taken for a single row.
  PICOHLO_INLINE bool IsFlat(ptrdiff_t cols) const {
    return row_stride_ == (repeats_ ? 0 : cols * kWidth);
  }
  PICOHLO_INLINE void NextRow() { row_ += row_stride_; }

  PICOHLO_INLINE V LoadOne(ptrdiff_t col) const { return P::LoadOne(repeats_ ? row_ : At(col)); }
  PICOHLO_INLINE V Load(ptrdiff_t col) const {
    return repeats_ ? P::LoadOne(row_) : P::Load(At(col));
  }
  PICOHLO_INLINE V LoadPartial(ptrdiff_t col, ptrdiff_t n) const {
    return repeats_ ? P::LoadOne(row_) : V::LoadPartial(reinterpret_cast<Lane*>(At(col)), n);
  }
  PICOHLO_INLINE Batch<Lane> LoadBatch(ptrdiff_t col) const {
    if (repeats_) return Batch<Lane>::Repeat(P::LoadOne(row_));
    return {P::Load(At(col)), P::Load(At(col + V::kLanes)), P::Load(At(col + 2 * V::kLanes)),
            P::Load(At(col + 3 * V::kLanes))};
  }

  PICOHLO_INLINE void StoreOne(ptrdiff_t col, V x) const { P::StoreOne(At(col), x); }
  PICOHLO_INLINE void Store(ptrdiff_t col, V x) const { P::Store(At(col), x); }
  PICOHLO_INLINE void StorePartial(ptrdiff_t col, ptrdiff_t n, V x) const {
    x.StorePartial(reinterpret_cast<Lane*>(At(col)), n);
  }
  PICOHLO_INLINE void StoreBatch(ptrdiff_t col, Batch<Lane> x) const {
    Store(col, x.v0);
    Store(col + V::kLanes, x.v1);
    Store(col + 2 * V::kLanes, x.v2);
    Store(col + 3 * V::kLanes, x.v3);
  }

 private:
  PICOHLO_INLINE std::byte* At(ptrdiff_t col) const { return row_ + col * kWidth; }

  std::byte* row_;
  ptrdiff_t row_stride_;
  bool repeats_;
};

// kFunction takes a vector from each input, and may take op.immediate[0] after them. kBatched is
// the same function of batches, or nullptr where it is too short to gain from interleaving.
template <auto kFunction, auto kBatched, typename Out, typename... In>
class Loop {
 public:
  // Scalars come through here without the set-up of the general loop.
  static void Run(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols) {
    if (kLanes > 1 && (rows | cols) == 1) {
      RunScalar(op, slots, std::index_sequence_for<In...>());
    } else {
      RunTile(op, slots, rows, cols, std::index_sequence_for<In...>());
    }
  }

 private:
  using Result = Vec<typename Out::Lane>;
  static constexpr ptrdiff_t kLanes = Result::kLanes;
  static constexpr bool kInterleaves = !std::is_null_pointer_v<decltype(kBatched)>;

  PICOHLO_INLINE static Result Apply([[maybe_unused]] uint32_t immediate,
                                     Vec<typename In::Lane>... x) {
    if constexpr (std::is_invocable_v<decltype(kFunction), decltype(x)..., uint32_t>) {
      return kFunction(x..., immediate);
    } else {
      return kFunction(x...);
    }
  }

  PICOHLO_INLINE static auto ApplyToBatch([[maybe_unused]] uint32_t immediate,
                                          Batch<typename In::Lane>... x) {
    if constexpr (kInterleaves) {
      return kBatched(x...);
    } else {
      return MakeBatch(Apply(immediate, x.v0...), Apply(immediate, x.v1...),
                       Apply(immediate, x.v2...), Apply(immediate, x.v3...));
    }
  }

  template <size_t... kIndex>
  PICOHLO_INLINE static void RunScalar(const TileOp& op, const TileSlot* slots,
                                       std::index_sequence<kIndex...> /*inputs*/) {
    Out::StoreOne(slots[op.out].data,
                  Apply(op.immediate[0], In::LoadOne(slots[op.in[kIndex]].data)...));
  }

  template <size_t... kIndex>
  [[gnu::noinline]] static void RunTile(const TileOp& op, const TileSlot* slots, ptrdiff_t rows,
                                        ptrdiff_t cols, std::index_sequence<kIndex...> /*inputs*/) {
    RunRows(op.immediate[0], rows, cols, Cursor<Out>(slots[op.out], cols),
            Cursor<In>(slots[op.in[kIndex]], cols)...);
  }

  PICOHLO_INLINE static void RunRows(uint32_t immediate, ptrdiff_t rows, ptrdiff_t cols,
                                     Cursor<Out> out, Cursor<In>... in) {
    if (kLanes > 1 && rows > 1 && out.IsFlat(cols) && (in.IsFlat(cols) && ...)) {
      cols *= rows;
      rows = 1;
    }
    while (true) {
      RunRow(immediate, cols, out, in...);
      if (--rows == 0) return;
      out.NextRow();
      (in.NextRow(), ...);
    }
  }

  PICOHLO_INLINE static void RunRow(uint32_t immediate, ptrdiff_t cols, const Cursor<Out>& out,
                                    const Cursor<In>&... in) {
    ptrdiff_t col = 0;
    if constexpr (kLanes > 1) {
      for (const ptrdiff_t end = cols & -(4 * kLanes); col != end; col += 4 * kLanes) {
        out.StoreBatch(col, ApplyToBatch(immediate, in.LoadBatch(col)...));
      }
      if (col == cols) return;
    }
    for (const ptrdiff_t end = cols & -kLanes; col != end; col += kLanes) {
      out.Store(col, Apply(immediate, in.Load(col)...));
    }
    if constexpr (kLanes > 2 && Cursor<Out>::kHasPartial && (Cursor<In>::kHasPartial && ...)) {
      const ptrdiff_t n = cols & (kLanes - 1);
      if (n != 0) out.StorePartial(col, n, Apply(immediate, in.LoadPartial(col, n)...));
    } else if constexpr (kLanes > 1) {
#pragma GCC unroll 1
      for (; col != cols; ++col) out.StoreOne(col, Apply(immediate, in.LoadOne(col)...));
    }
  }
};

template <auto kFunction, typename Out, typename... In>
inline constexpr TileFunction kMapThrough = Loop<kFunction, nullptr, Out, In...>::Run;

// For a function whose operands and result are stored as they are computed.
template <auto kFunction>
inline constexpr TileFunction kMap = nullptr;
template <typename Out, typename... In, Vec<Out> (*kFunction)(Vec<In>...)>
inline constexpr TileFunction kMap<kFunction> = kMapThrough<kFunction, Port<Out>, Port<In>...>;

template <typename T>
PICOHLO_INLINE Vec<T> Identity(Vec<T> x) {
  return x;
}

// A pred from the mask of a comparison.
template <typename T>
PICOHLO_INLINE Vec<UnsignedBits<T>> ToPred(Vec<T> mask) {
  return BitCast<UnsignedBits<T>>(mask) & 1;
}

// Carries a pred in lanes as wide as T.
template <typename T>
using PredPort = Port<uint32_t, UnsignedBits<T>>;

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_TILE_VECTOR_LOOP_H_
