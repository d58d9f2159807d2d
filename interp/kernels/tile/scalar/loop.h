// Makes a TileFunction out of a function of single elements. All share one loop, which calls the
// function through a pointer, so that each op is a few dozen bytes.
#ifndef PICOHLO_INTERP_KERNELS_TILE_SCALAR_LOOP_H_
#define PICOHLO_INTERP_KERNELS_TILE_SCALAR_LOOP_H_

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "interp/kernels/tile/tile_op.h"

namespace picohlo::scalar {

// Reads its operands before it writes `out`.
using ElementFunction = void (*)(const TileOp& op, std::byte* out, const std::byte* a,
                                 const std::byte* b, const std::byte* c);

void ForEachElement(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols,
                    ElementFunction function, int arity);

// A row reduction, from left to right.
void FoldRows(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols,
              ElementFunction combine);

template <typename T>
T Read(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
void Write(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof(T));
}

// kFunction takes up to three operands, or one or two and then the op, for its immediates.
template <auto kFunction>
struct Adapter;

template <typename Out, typename... Parameters, Out (*kFunction)(Parameters...)>
struct Adapter<kFunction> {
  static constexpr int kArity = (0 + ... + (std::is_reference_v<Parameters> ? 0 : 1));

  static void Element(const TileOp& op, std::byte* out, const std::byte* a, const std::byte* b,
                      const std::byte* c) {
    Write(out, Call<Parameters...>(op, a, b, c));
  }

 private:
  template <typename T>
  static T Argument(const TileOp& op, const std::byte* operand) {
    if constexpr (std::is_reference_v<T>) {
      return op;
    } else {
      return Read<T>(operand);
    }
  }

  template <typename A, typename B = void, typename C = void>
  static Out Call(const TileOp& op, const std::byte* a, const std::byte* b, const std::byte* c) {
    if constexpr (std::is_void_v<B>) {
      return kFunction(Read<A>(a));
    } else if constexpr (std::is_void_v<C>) {
      return kFunction(Read<A>(a), Argument<B>(op, b));
    } else {
      return kFunction(Read<A>(a), Read<B>(b), Argument<C>(op, c));
    }
  }
};

template <auto kFunction>
void Map(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols) {
  ForEachElement(op, slots, rows, cols, Adapter<kFunction>::Element, Adapter<kFunction>::kArity);
}

template <auto kFunction>
void Fold(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols) {
  FoldRows(op, slots, rows, cols, Adapter<kFunction>::Element);
}

}  // namespace picohlo::scalar

#endif  // PICOHLO_INTERP_KERNELS_TILE_SCALAR_LOOP_H_
