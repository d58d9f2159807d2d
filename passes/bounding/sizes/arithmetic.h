// The operations from which sizes are computed: on intervals, as instructions, and as HLO has them.
#ifndef PICOHLO_PASSES_BOUNDING_SIZES_ARITHMETIC_H_
#define PICOHLO_PASSES_BOUNDING_SIZES_ARITHMETIC_H_

#include <algorithm>
#include <cstdint>

#include "hlo/build/builder.h"

namespace picohlo::bounding {

// A handle to an integer that depends only on the sizes of the inputs. A pred is 0 or 1.
using Size = int;
inline constexpr Size kUnknown = -1;

// Division and its remainder truncate, as in HLO.
enum class SizeOp : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kMinimum,
  kMaximum,
  kNotEqual,
  kLess,
  kSelect,
};

// Its ends are included, and stick at -kInfinity and kInfinity.
struct Interval {
  static constexpr int64_t kInfinity = int64_t{1} << 60;

  bool is_point() const { return least == most; }
  bool fits_s32() const { return least >= INT32_MIN && most <= INT32_MAX; }
  bool Contains(int64_t value) const { return least <= value && value <= most; }
  Interval Within(Interval other) const {
    return {std::max(least, other.least), std::min(most, other.most)};
  }

  int64_t least = -kInfinity;
  int64_t most = kInfinity;
};

// Holds every result that the op can give. Only kSelect reads `z`.
Interval RangeOf(SizeOp op, Interval x, Interval y, Interval z);

// The op on s32[] values.
Instruction* Emit(Builder& b, SizeOp op, Instruction* x, Instruction* y, Instruction* z);

// Sizes are computed in signed integers and preds.
inline bool CanHoldSizes(ElementType type) {
  return type == ElementType::kS32 || type == ElementType::kS64 || type == ElementType::kPred;
}

// Something that records or works out arithmetic on sizes. An unknown operand, or a result that
// might not fit in s32, gives kUnknown.
class Calculator {
 public:
  virtual Size Constant(int64_t value) = 0;
  virtual Size Apply(SizeOp op, Size x, Size y, Size z) = 0;

  Size Calculate(SizeOp op, Size x, Size y) { return Apply(op, x, y, y); }
  Size Not(Size x) { return Calculate(SizeOp::kSubtract, Constant(1), x); }
  Size Sign(Size x);
  // One element of an elementwise op.
  Size Translate(const Instruction& op, List<Size> operands);

 protected:
  ~Calculator() = default;

 private:
  Size Compare(Size x, Comparison direction, Size y);
  Size Logic(Opcode opcode, Size x, Size y);
};

}  // namespace picohlo::bounding

#endif  // PICOHLO_PASSES_BOUNDING_SIZES_ARITHMETIC_H_
