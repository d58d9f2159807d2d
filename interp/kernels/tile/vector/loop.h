// Makes a TileFunction out of a function of vectors.
#ifndef PICOHLO_INTERP_KERNELS_TILE_VECTOR_LOOP_H_
#define PICOHLO_INTERP_KERNELS_TILE_VECTOR_LOOP_H_

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "interp/kernels/tile/tile_op.h"
#include "interp/kernels/tile/vector/ports.h"
#include "interp/simd/batch.h"
#include "interp/simd/vec.h"

namespace picohlo::PICOHLO_ISA {

// Whether a slot has the same element all along a row. Not knowing costs a well-predicted branch
// for each batch, where a copy of the loop for each case triples the code.
enum class Repeats : uint8_t { kNo, kYes, kMaybe };

// The current row of one slot.
template <typename P, Repeats kRepeats = Repeats::kNo>
class Cursor {
 public:
  using Lane = typename P::Lane;
  using V = Vec<Lane>;
  static constexpr ptrdiff_t kWidth = sizeof(typename P::Stored);

  PICOHLO_INLINE Cursor(const TileSlot& slot, ptrdiff_t cols)
      : row_(slot.data), row_stride_(slot.row_stride), repeats_(slot.col_stride == 0 && cols > 1) {}

  // Whether the tile can be taken for a single row.
  PICOHLO_INLINE bool IsFlat(ptrdiff_t cols) const {
    return row_stride_ == (repeats() ? 0 : cols * kWidth);
  }
  PICOHLO_INLINE void NextRow() { row_ += row_stride_; }

  PICOHLO_INLINE V LoadOne(ptrdiff_t col) const { return P::LoadOne(repeats() ? row_ : At(col)); }
  PICOHLO_INLINE V Load(ptrdiff_t col) const {
    return repeats() ? P::LoadOne(row_) : P::Load(At(col));
  }
  PICOHLO_INLINE V LoadPartial(ptrdiff_t col, ptrdiff_t n) const {
    return repeats() ? P::LoadOne(row_) : V::LoadPartial(reinterpret_cast<Lane*>(At(col)), n);
  }
  PICOHLO_INLINE Batch<Lane> LoadBatch(ptrdiff_t col) const {
    if (repeats()) return Batch<Lane>::Repeat(P::LoadOne(row_));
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
  PICOHLO_INLINE bool repeats() const {
    return kRepeats == Repeats::kMaybe ? __builtin_expect(repeats_, 0) != 0
                                       : kRepeats == Repeats::kYes;
  }
  PICOHLO_INLINE std::byte* At(ptrdiff_t col) const { return row_ + col * kWidth; }

  std::byte* row_;
  ptrdiff_t row_stride_;
  bool repeats_;
};

template <typename P>
inline constexpr bool kIsPlain = std::is_same_v<P, Port<typename P::Lane>>;

// kFunction takes a vector from each input, and may take op.immediate[0] after them. kBatched is
// the same function of batches, or nullptr where it is too short to gain from interleaving.
template <auto kFunction, auto kBatched, typename Out, typename... In>
class Loop {
 public:
  static void Run(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols) {
    // Scalars skip the set-up of the loops.
    if (kLanes > 1 && (rows | cols) == 1) return RunScalar(op, slots, kInputs);
    RunTile<kUnknown<In>...>(op, slots, rows, cols, kInputs);
  }

  // This one is faster and larger, and takes a function of two inputs.
  static void RunSpecialized(const TileOp& op, const TileSlot* slots, ptrdiff_t rows,
                             ptrdiff_t cols) {
    if ((rows | cols) == 1) return RunScalar(op, slots, kInputs);
    if (cols > 1 && slots[op.in[1]].col_stride == 0) {
      RunWithShortcut<Repeats::kNo, Repeats::kYes>(op, slots, rows, cols);
    } else if (cols > 1 && slots[op.in[0]].col_stride == 0) {
      RunWithShortcut<Repeats::kYes, Repeats::kNo>(op, slots, rows, cols);
    } else {
      RunWithShortcut<Repeats::kNo, Repeats::kNo>(op, slots, rows, cols);
    }
  }

 private:
  using Result = Vec<typename Out::Lane>;
  static constexpr ptrdiff_t kLanes = Result::kLanes;
  static constexpr ptrdiff_t kBatchLanes = 4 * kLanes;
  static constexpr std::index_sequence_for<In...> kInputs = {};
  static constexpr bool kInterleaves = !std::is_null_pointer_v<decltype(kBatched)>;
  // Unrolling is never worth its size for the f64 ops.
  static constexpr bool kHasBatches = kLanes > 1 &&
                                      (kInterleaves ||
                                       (kUnrollsLoops && sizeof(typename Out::Lane) == 4));
  static constexpr bool kHasPartials = kLanes > 2 && kIsPlain<Out> && (kIsPlain<In> && ...);
  // A lone input never repeats.
  template <typename>
  static constexpr Repeats kUnknown = sizeof...(In) == 1 ? Repeats::kNo : Repeats::kMaybe;

  [[gnu::noinline]] static Result ApplyOutOfLine(Vec<typename In::Lane>... x) {
    return kFunction(x...);
  }

  PICOHLO_INLINE static Result Apply([[maybe_unused]] uint32_t immediate,
                                     Vec<typename In::Lane>... x) {
    if constexpr (kInterleaves && kLanes > 1 && !kUnrollsLoops) {
      // Batches do the bulk of a long function, so scalars and the ends of rows share one copy.
      return ApplyOutOfLine(x...);
    } else if constexpr (std::is_invocable_v<decltype(kFunction), decltype(x)..., uint32_t>) {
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

  // One row of whole batches, the usual tile, needs no stack frame.
  template <Repeats... kRepeats>
  PICOHLO_INLINE static void RunWithShortcut(const TileOp& op, const TileSlot* slots,
                                             ptrdiff_t rows, ptrdiff_t cols) {
    if (rows != 1 || cols % kBatchLanes != 0)
      return RunTile<kRepeats...>(op, slots, rows, cols, kInputs);
    RunRowOfBatches<kRepeats...>(op, slots, cols, kInputs);
  }

  template <Repeats... kRepeats, size_t... kIndex>
  PICOHLO_INLINE static void RunRowOfBatches(const TileOp& op, const TileSlot* slots,
                                             ptrdiff_t cols,
                                             std::index_sequence<kIndex...> /*inputs*/) {
    RunBatches(op.immediate[0], 1, cols, Cursor<Out>(slots[op.out], cols),
               Cursor<In, kRepeats>(slots[op.in[kIndex]], cols)...);
  }

  template <Repeats... kRepeats, size_t... kIndex>
  [[gnu::noinline]] static void RunTile(const TileOp& op, const TileSlot* slots, ptrdiff_t rows,
                                        ptrdiff_t cols, std::index_sequence<kIndex...> /*inputs*/) {
    RunStrips(op.immediate[0], rows, cols, Cursor<Out>(slots[op.out], cols),
              Cursor<In, kRepeats>(slots[op.in[kIndex]], cols)...);
  }

  // The columns are split into whole batches, whole vectors and the rest. Each strip is done for
  // all rows, so that short rows meet few branches.
  template <typename... Cursors>
  PICOHLO_INLINE static void RunStrips(uint32_t immediate, ptrdiff_t rows, ptrdiff_t cols,
                                       Cursor<Out> out, Cursors... in) {
    if (kLanes > 1 && rows > 1 && out.IsFlat(cols) && (in.IsFlat(cols) && ...)) {
      cols *= rows;
      rows = 1;
    }
    const ptrdiff_t batched = kHasBatches ? cols & -kBatchLanes : 0;
    const ptrdiff_t whole = cols & -kLanes;
    if constexpr (kHasBatches) {
      if (batched != 0) RunBatches(immediate, rows, batched, out, in...);
    }
    if (whole != batched) RunVectors(immediate, rows, batched, whole, out, in...);
    if (cols != whole) RunRest(immediate, rows, whole, cols & (kLanes - 1), out, in...);
  }

  template <typename... Cursors>
  PICOHLO_INLINE static bool NextRow(ptrdiff_t& rows, Cursors&... cursors) {
    if (--rows == 0) return false;
    (cursors.NextRow(), ...);
    return true;
  }

  template <typename... Cursors>
  PICOHLO_INLINE static void RunBatches(uint32_t immediate, ptrdiff_t rows, ptrdiff_t end,
                                        Cursor<Out> out, Cursors... in) {
    do {
      ptrdiff_t col = 0;
      do {
        out.StoreBatch(col, ApplyToBatch(immediate, in.LoadBatch(col)...));
      } while ((col += kBatchLanes) != end);
    } while (NextRow(rows, out, in...));
  }

  template <typename... Cursors>
  PICOHLO_INLINE static void RunVectors(uint32_t immediate, ptrdiff_t rows, ptrdiff_t begin,
                                        ptrdiff_t end, Cursor<Out> out, Cursors... in) {
    do {
      ptrdiff_t col = begin;
      do {
        out.Store(col, Apply(immediate, in.Load(col)...));
      } while ((col += kLanes) != end);
    } while (NextRow(rows, out, in...));
  }

  template <typename... Cursors>
  PICOHLO_INLINE static void RunRest(uint32_t immediate, ptrdiff_t rows, ptrdiff_t begin,
                                     ptrdiff_t count, Cursor<Out> out, Cursors... in) {
    do {
      if constexpr (kHasPartials) {
        out.StorePartial(begin, count, Apply(immediate, in.LoadPartial(begin, count)...));
      } else {
#pragma GCC unroll 1
        for (ptrdiff_t col = begin; col != begin + count; ++col) {
          out.StoreOne(col, Apply(immediate, in.LoadOne(col)...));
        }
      }
    } while (NextRow(rows, out, in...));
  }
};

template <auto kFunction, typename Out, typename... In>
inline constexpr TileFunction kMapThrough = Loop<kFunction, nullptr, Out, In...>::Run;

// This serves a function whose operands and result are stored as they are computed.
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
