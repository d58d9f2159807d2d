#include "hlo/expand/multiply_high.h"

namespace picohlo {
namespace {

Term Above(Term x, int bits) { return x.Apply(Opcode::kShiftRightLogical, x.Like(bits)); }

// Long multiplication in halves, with no sum that can overflow.
Term UnsignedHigh64(Term a, Term b) {
  const Term mask = a.LikeBits(UINT32_MAX);
  const Term a_low = a & mask;
  const Term b_low = b & mask;
  const Term a_high = Above(a, 32);
  const Term b_high = Above(b, 32);
  const Term first = a_high * b_low + Above(a_low * b_low, 32);
  const Term second = a_low * b_high + (first & mask);
  return a_high * b_high + Above(first, 32) + Above(second, 32);
}

}  // namespace

Term MultiplyHigh(Term a, Term b) {
  const ElementType type = a.type();
  if (!IsInteger(type) || b.type() != type) {
    a.builder().Update(InvalidArgument(a.builder(), "mulhi takes two integers of one type, not ",
                                       type, " and ", b.type()));
  }
  const int bits = BitWidth(type);
  if (bits < 64) {
    // The product's low bits are the same whether or not it is signed.
    const ElementType wide = bits < 32 ? ElementType::kS32 : ElementType::kS64;
    return Above(a.As(wide) * b.As(wide), bits).As(type);
  }
  const Term high = UnsignedHigh64(a, b);
  if (IsUnsigned(type)) return high;
  // A negative factor was read as 2^64 more than it is.
  const Term zero = a.Like(0);
  return high - Select(a < zero, b, zero) - Select(b < zero, a, zero);
}

}  // namespace picohlo
