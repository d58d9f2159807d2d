// Sizes as expressions in the dimension variables, each with its range.
//
// Plain interval arithmetic forgets that the two sides of `n - n / 2` rise together, and its bounds
// would grow with every layer of a model. So a size is kept as a linear form over atoms: variables,
// and whatever is not linear. A quotient is linear too, as (n - n mod 2) / 2. Equal forms are one
// Size, so most sizes that must be equal are seen to be.
#ifndef PICOHLO_PASSES_BOUNDING_SIZES_ALGEBRA_H_
#define PICOHLO_PASSES_BOUNDING_SIZES_ALGEBRA_H_

#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"
#include "passes/bounding/sizes/arithmetic.h"

namespace picohlo::bounding {

// Running out of memory gives kUnknown, and shows in the arena's status().
class Algebra final : public Calculator {
 public:
  explicit Algebra(Arena& arena) : arena_(arena), nodes_(arena), table_(arena) {}

  // A size that is equal to no other.
  Size Variable(Interval range);
  Size Constant(int64_t value) override;
  Size Apply(SizeOp op, Size x, Size y, Size z) override;
  // Later results may rely on it, such as on a remainder's being 0.
  void Assume(Size x, int64_t value);

  Interval range(Size x) const { return x != kUnknown ? nodes_[x].range : Interval{0, 0}; }

 private:
  static constexpr int kMaxTerms = 8;
  // How many minima and maxima of a form are looked into for its range.
  static constexpr int kMaxCases = 3;

  struct Term {
    bool operator==(const Term&) const = default;
    Size atom = kUnknown;
    int64_t factor = 0;
  };
  // (the sum of the terms + constant) / divisor, which is a whole number. Terms are ordered by
  // atom. The divisor is 0 in a form that grew too large.
  struct Form {
    InlineVector<Term, kMaxTerms> terms;
    int64_t constant = 0;
    int64_t divisor = 1;
  };
  enum class Kind : uint8_t {
    kForm,
    kVariable,
    // The atom is `op` on its operands.
    kOp,
    // The remainder from 0 to the divisor, whatever the sign of the dividend.
    kModulo,
    // 1 where the truncated remainder is negative, so that floor division is one lower; else 0.
    kBorrow,
  };
  struct Node {
    Kind kind = Kind::kForm;
    SizeOp op = SizeOp::kAdd;
    Size x = kUnknown;
    Size y = kUnknown;
    Size z = kUnknown;
    List<Term> terms;
    int64_t constant = 0;
    int64_t divisor = 1;
    Interval range;
    // The latest operands, if any, of which it was the truncated remainder.
    Size dividend = kUnknown;
    Size modulus = kUnknown;
  };

  Form FormOf(Size x) const;
  // x + y * factor / divisor.
  static Form Sum(const Form& x, const Form& y, int64_t factor, int64_t divisor = 1);
  static Form Reduced(const Form& x, int64_t modulus);
  Interval RangeOfForm(const Form& x, int cases = kMaxCases) const;
  Size Intern(Node node);
  Size SizeOf(const Form& x, Interval known = {});
  bool IsAtom(Size x, SizeOp op) const { return nodes_[x].kind == Kind::kOp && nodes_[x].op == op; }

  // These give kUnknown where the result is an atom of its own.
  Size Simplify(SizeOp op, Size x, Size y, Size z, Interval known);
  Size Multiply(Size x, Size y, Interval known);
  Size Compare(SizeOp op, Size x, Size y);
  Size MatchBorrow(Size signs_differ, Size is_inexact);

  // The divisor is a positive constant.
  Size Modulo(Size x, Size divisor);
  Size Borrow(Size x, Size divisor);
  Size Remainder(Size x, Size divisor);

  Arena& arena_;
  Vector<Node> nodes_;
  HashTable<Size> table_;
};

}  // namespace picohlo::bounding

#endif  // PICOHLO_PASSES_BOUNDING_SIZES_ALGEBRA_H_
