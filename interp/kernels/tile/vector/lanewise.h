// Operations on vectors that the float, integer and reduction ops share.
#ifndef PICOHLO_INTERP_KERNELS_TILE_VECTOR_LANEWISE_H_
#define PICOHLO_INTERP_KERNELS_TILE_VECTOR_LANEWISE_H_

#include "interp/kernels/tile/kernels.h"
#include "interp/kernels/tile/vector/loop.h"
#include "interp/simd/vec.h"

namespace picohlo::PICOHLO_ISA {

#define PICOHLO_NAME_OPERATOR(Function, op)            \
  template <typename T>                                \
  PICOHLO_INLINE Vec<T> Function(Vec<T> a, Vec<T> b) { \
    return a op b;                                     \
  }
PICOHLO_NAME_OPERATOR(Add, +)
PICOHLO_NAME_OPERATOR(Subtract, -)
PICOHLO_NAME_OPERATOR(Multiply, *)
PICOHLO_NAME_OPERATOR(Divide, /)
PICOHLO_NAME_OPERATOR(And, &)
PICOHLO_NAME_OPERATOR(Or, |)
PICOHLO_NAME_OPERATOR(Xor, ^)
#undef PICOHLO_NAME_OPERATOR

template <typename T>
PICOHLO_INLINE Vec<T> Negate(Vec<T> x) {
  return -x;
}

template <typename T>
PICOHLO_INLINE Vec<T> Choose(Vec<UnsignedBits<T>> pred, Vec<T> on_true, Vec<T> on_false) {
  return Select(pred == 0, on_false, on_true);
}

template <typename T>
inline constexpr TileFunction kChoose =
    kMapThrough<Choose<UnsignedBits<T>>, Port<UnsignedBits<T>>, PredPort<T>, Port<UnsignedBits<T>>,
                Port<UnsignedBits<T>>>;

// Compares the keys that kKey gives for the operands.
template <typename T, auto kKey = Identity<T>>
struct Comparisons {
  using Pred = Vec<UnsignedBits<T>>;
  PICOHLO_INLINE static Pred Eq(Vec<T> a, Vec<T> b) { return ToPred(kKey(a) == kKey(b)); }
  PICOHLO_INLINE static Pred Ne(Vec<T> a, Vec<T> b) { return ToPred(kKey(a) != kKey(b)); }
  PICOHLO_INLINE static Pred Lt(Vec<T> a, Vec<T> b) { return ToPred(kKey(a) < kKey(b)); }
  PICOHLO_INLINE static Pred Le(Vec<T> a, Vec<T> b) { return ToPred(kKey(a) <= kKey(b)); }

  template <auto kCompare>
  static void Run(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols) {
    kMapThrough<kCompare, PredPort<T>, Port<T>, Port<T>>(op, slots, rows, cols);
  }

  template <auto kCompare>
  static void RunSwapped(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols) {
    Run<kCompare>({.out = op.out, .in = {op.in[1], op.in[0]}}, slots, rows, cols);
  }

  static TileFunction Equality(Relation relation) {
    return relation == Relation::kEq ? Run<Eq> : Run<Ne>;
  }

  // It gives null for kEq and kNe.
  static TileFunction Ordering(Relation relation) {
    if (relation == Relation::kLt) return Run<Lt>;
    if (relation == Relation::kLe) return Run<Le>;
    if (relation == Relation::kGt) return RunSwapped<Lt>;
    return relation == Relation::kGe ? RunSwapped<Le> : nullptr;
  }
};

PICOHLO_INLINE bool IsEquality(Relation relation) {
  return relation == Relation::kEq || relation == Relation::kNe;
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_TILE_VECTOR_LANEWISE_H_
