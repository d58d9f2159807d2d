// Sizes together with the instructions that compute them, and the arrays that have them.
#ifndef PICOHLO_PASSES_BOUNDING_SIZES_RUN_TIME_SIZES_H_
#define PICOHLO_PASSES_BOUNDING_SIZES_RUN_TIME_SIZES_H_

#include <string_view>

#include "passes/bounding/sizes/algebra.h"

namespace picohlo::bounding {

using SizeVector = PerDim<Size>;

// Each size has one instruction in each computation, so the padder sees equal sizes as equal. A
// dimension of a size is static if that is a constant, and else has its greatest value as the
// bound.
class RunTimeSizes final : public Calculator {
 public:
  explicit RunTimeSizes(Arena& arena) : algebra_(arena), entries_(arena) {}

  // Instructions and errors go to this builder from now on.
  void set_builder(Builder& builder) { b_ = &builder; }
  Builder& b() const { return *b_; }
  Algebra& algebra() { return algebra_; }

  Size Constant(int64_t value) override { return algebra_.Constant(value); }
  Size Apply(SizeOp op, Size x, Size y, Size z) override;
  // The value of an s32[] that lies in the range.
  Size Variable(Instruction* value, Interval range);
  bool IsBound(Size x) const { return IsConstant(x) || Find(x, kUnknown) != nullptr; }
  // Unless it has one in this computation, this integer or pred scalar becomes its instruction.
  void Bind(Size x, Instruction* value);
  // An s32[].
  Instruction* ValueOf(Size x);

  int64_t Least(Size x) const { return algebra_.range(x).least; }
  int64_t Most(Size x) const { return algebra_.range(x).most; }
  bool IsConstant(Size x) const { return algebra_.range(x).is_point(); }
  DimVector Bounds(List<Size> sizes) const;

  // These fail the builder where Apply() would give kUnknown.
  Size Int(int64_t value) { return Checked(Constant(value)); }
  Size Add(Size x, Size y) { return Checked(Calculate(SizeOp::kAdd, x, y)); }
  Size Sub(Size x, Size y) { return Checked(Calculate(SizeOp::kSubtract, x, y)); }
  Size Mul(Size x, Size y) { return Checked(Calculate(SizeOp::kMultiply, x, y)); }
  Size Min(Size x, Size y) { return Checked(Calculate(SizeOp::kMinimum, x, y)); }
  Size Max(Size x, Size y) { return Checked(Calculate(SizeOp::kMaximum, x, y)); }
  Size Plus(Size x, int64_t k) { return Add(x, Int(k)); }
  Size Over(Size x, int64_t k) { return Checked(Calculate(SizeOp::kDivide, x, Int(k))); }
  // The span of `x` elements that are `step` apart.
  Size Dilated(Size x, int64_t step);
  bool IsSurelyAtMost(Size x, Size y);

  // What cannot be proved is checked on each run. Errors name the op at this line.
  void set_line(int line) { line_ = line; }
  void RequireAtMost(Size x, Size y, std::string_view what);
  // The two must be equal. Gives the one of which more is known.
  Size Meet(Size x, Size y);
  // A run ends with the message unless `holds`. "{0}" in it stands for the first number.
  void Assert(Instruction* holds, List<Instruction*> numbers,
              FunctionRef<void(TextWriter&)> message);

  // The static array at its bounds, with anything in the padding.
  Instruction* AtBounds(Instruction* x);
  // The same, with `fill` in the padding of `dimensions`.
  Instruction* Filled(Instruction* x, List<Size> sizes, DimMask dimensions, Instruction* fill);
  // The same, cut or padded to other bounds.
  Instruction* Resized(Instruction* x, Dims bounds);
  // The front of `x`, with these sizes. Dynamic dimensions outside `changed` have theirs already.
  Instruction* WithSizes(Instruction* x, List<Size> sizes, DimMask changed = ~DimMask{0});
  Instruction* SetSize(Instruction* x, int64_t dimension, Instruction* size);
  Instruction* GetSize(Instruction* x, int64_t dimension);

 private:
  // The instruction of a size, or with `other` a check that was made on the two.
  struct Entry {
    const Computation* computation = nullptr;
    Size size = kUnknown;
    Size other = kUnknown;
    Instruction* value = nullptr;
  };

  Instruction* Find(Size x, Size other) const;
  void Remember(Size x, Size other, Instruction* value);
  Size Checked(Size x);
  void Require(Size x, Comparison direction, Size y, std::string_view what);

  Algebra algebra_;
  HashTable<Entry> entries_;
  Builder* b_ = nullptr;
  int line_ = 0;
};

}  // namespace picohlo::bounding

#endif  // PICOHLO_PASSES_BOUNDING_SIZES_RUN_TIME_SIZES_H_
