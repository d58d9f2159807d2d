#ifndef PICOHLO_PASSES_DYNAMIC_SUPPORT_SIZE_BUILDER_H_
#define PICOHLO_PASSES_DYNAMIC_SUPPORT_SIZE_BUILDER_H_

#include <cstdint>
#include <optional>

#include "hlo/base/hash_table.h"
#include "hlo/build/builder.h"
#include "passes/dynamic/dimension_sizes.h"

namespace picohlo::dynamic {

inline constexpr Shape kSizeShape = Shape::Scalar(ElementType::kS32);

// The value of an integer scalar that is a constant, and not a weight.
std::optional<int64_t> KnownSize(const Instruction* size);
inline bool SameSize(const Instruction* a, const Instruction* b) {
  return a == b || (a != nullptr && b != nullptr && KnownSize(a) && KnownSize(a) == KnownSize(b));
}

// What has been computed from two sizes, so that equal sizes are one instruction. Sizes that are
// known to be equal need no check, and no broadcast.
class SizeMemo {
 public:
  explicit SizeMemo(Arena& arena) : entries_(arena) {}
  Instruction* Find(Opcode opcode, const Instruction* a, const Instruction* b) const;
  // One of the two is not a constant, which ties the entry to its computation.
  void Add(Opcode opcode, const Instruction* a, const Instruction* b, Instruction* result);

 private:
  struct Entry {
    Opcode opcode = Opcode::kAdd;
    const Instruction* a = nullptr;
    const Instruction* b = nullptr;
    Instruction* result = nullptr;
  };

  HashTable<Entry> entries_;
};

// A Builder that also has arithmetic on s32[] sizes, which folds what it can, and masks.
class SizeBuilder : public Builder {
 public:
  explicit SizeBuilder(const Builder& builder, SizeMemo* memo = nullptr)
      : Builder(builder), memo_(memo) {}

  // Fails unless the value is an s32.
  void CheckFits(int64_t value);
  Instruction* Int(int64_t value);
  Instruction* OrBound(Instruction* size, int64_t bound) { return size ? size : Int(bound); }
  // For add, subtract, multiply, divide, remainder, minimum and maximum.
  Instruction* Calc(Opcode opcode, Instruction* a, Instruction* b);
  Instruction* Plus(Instruction* a, int64_t k) { return Calc(Opcode::kAdd, a, Int(k)); }
  Instruction* Times(Instruction* a, int64_t k) { return Calc(Opcode::kMultiply, a, Int(k)); }
  Instruction* Over(Instruction* a, int64_t k) { return Calc(Opcode::kDivide, a, Int(k)); }
  Instruction* AtLeast(Instruction* a, int64_t k) { return Calc(Opcode::kMaximum, a, Int(k)); }
  Instruction* AtMost(Instruction* a, int64_t k) { return Calc(Opcode::kMinimum, a, Int(k)); }
  Instruction* Equals(Instruction* a, int64_t k) { return Compare(a, Comparison::kEq, Int(k)); }
  // The product of the actual sizes of some dimensions of an array.
  Instruction* Count(Dims bounds, const Sizes& sizes, Dims dimensions);

  Instruction* WithSize(Instruction* x, int64_t dimension, Instruction* size);
  // An s32 array of each element's position along `dimension`.
  Instruction* Positions(Dims dims, int64_t dimension);
  // A pred array that holds within `sizes`; null if that is everywhere.
  Instruction* Within(Dims dims, const Sizes& sizes);
  // `x` with the scalar `fill` beyond `sizes`.
  Instruction* Mask(Instruction* x, const Sizes& sizes, Instruction* fill);
  Instruction* MaskWithZero(Instruction* x, const Sizes& sizes);
  // Element i along `dimension` is element i + start of `x` padded with `fill`.
  Instruction* Shift(Instruction* x, int64_t dimension, PadDim padding, Instruction* fill,
                     Instruction* start, int64_t length);
  // Indices as s32 or s64, with the same meaning.
  Instruction* Signed(Instruction* indices);

  // The custom call, on a dynamic array.
  Instruction* PadToStatic(Instruction* x);
  // The call to AssertSizes. A long message is cut.
  void Assert(Instruction* holds, List<Instruction*> numbers,
              FunctionRef<void(TextWriter&)> message);

 private:
  SizeMemo* memo_;
};

}  // namespace picohlo::dynamic

#endif  // PICOHLO_PASSES_DYNAMIC_SUPPORT_SIZE_BUILDER_H_
