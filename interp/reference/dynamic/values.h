// Values whose sizes are known only at run time.
//
// Such an array is dense at its actual dimensions. Its Literal's shape has those dimensions, and
// marks the ones that are dynamic. A tuple keeps its declared shape; its elements have their own.
#ifndef PICOHLO_INTERP_REFERENCE_DYNAMIC_VALUES_H_
#define PICOHLO_INTERP_REFERENCE_DYNAMIC_VALUES_H_

#include <cstdint>

#include "hlo/base/hash_table.h"
#include "interp/reference/interpreter.h"

namespace picohlo::reference {

// Each value that it gives is the caller's to release.
class SizedValues {
 public:
  explicit SizedValues(Interpreter& interpreter)
      : interpreter_(interpreter), shapes_(interpreter.arena()) {}

  Interpreter& interpreter() const { return interpreter_; }
  Arena& arena() const { return interpreter_.arena(); }
  ValuePool& pool() const { return interpreter_.pool(); }

  // Each list of dimensions is stored once, so a loop that revisits sizes takes no more memory.
  StatusOr<Shape> ArrayShape(ElementType type, Dims dims, DimMask dynamic = 0);
  // Uninitialised.
  StatusOr<Literal> NewArray(ElementType type, Dims dims, DimMask dynamic = 0);

  // `x` cut or grown to `dims`, as a static array. New elements are those that Shrink() hid, if it
  // made `x`, and otherwise zero. `bounds` are those of `x`.
  StatusOr<Literal> Resize(const Literal& x, Dims bounds, Dims dims);
  // `x` broadcast to `dims` as in NumPy.
  StatusOr<Literal> Stretch(const Literal& x, Dims dims);
  // The front of an array at its bounds, which keeps the rest hidden.
  StatusOr<Literal> Shrink(const Literal& whole, Dims dims, DimMask dynamic);
  // What set-dimension-size gives.
  StatusOr<Literal> SetSize(const Literal& x, Dims bounds, int64_t dimension, int64_t size);
  // The same value, also dynamic wherever `declared` is.
  StatusOr<Literal> Mark(const Literal& value, Shape declared);

 private:
  StatusOr<Literal> CopyFront(const Literal& x, Dims dims, DimMask dynamic);

  Interpreter& interpreter_;
  HashTable<Shape> shapes_;
};

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_DYNAMIC_VALUES_H_
