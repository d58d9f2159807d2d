#include "passes/raising/narrow/dequantize_match.h"

#include <algorithm>

#include "hlo/analysis/dim_orders.h"
#include "hlo/match/match.h"
#include "passes/support/constants.h"

namespace picohlo::raising {
namespace {

using enum Opcode;

constexpr int kMaxDepth = 20;
constexpr int64_t kMaxOffset = 256;

// Whether the type has all the whole numbers from `low` to `high`.
bool Holds(ElementType type, int64_t low, int64_t high) {
  if (type == ElementType::kF32 || IsHalf(type))
    return std::max(-low, high) <= int64_t{2} << Info(type).mantissa_bits;
  const int bits = std::min(BitWidth(type), 48);
  const int64_t lowest = IsSigned(type) ? -(int64_t{1} << (bits - 1)) : 0;
  return IsInteger(type) && low >= lowest && high < lowest + (int64_t{1} << bits);
}

bool IsWhole(const Term& term) { return IsInteger(term.source->type()); }

// Whether the type has every value of the array.
bool Holds(ElementType type, const Dequantized& x) {
  if (!IsWhole(x.values) || x.scales || (x.zero_points && !IsWhole(x.zero_points)))
    return type == ElementType::kF32 && (IsWhole(x.values) || IsHalf(x.values.source->type()));
  const int64_t most = x.zero_points ? x.zero_points.High() : 0;
  const int64_t least = x.zero_points ? x.zero_points.Low() : 0;
  return Holds(type, x.values.Low() - most, x.values.High() - least);
}

// Gives false unless every element is one small whole number.
bool IsSmallNumber(Instruction* value, int64_t& number) {
  const Instruction* source = SplatSource(value);
  if (source == nullptr || IsComplex(source->type())) return false;
  const double element = source->literal().GetDouble();
  if (!(element >= -kMaxOffset && element <= kMaxOffset)) return false;
  number = static_cast<int64_t>(element);
  return static_cast<double>(number) == element;
}

// This is the mask with which `jnp.take` checks known indices.
bool IsAllTrue(const Instruction* mask, Terms& terms) {
  if (mask->Is(kBroadcast)) mask = mask->operand(0);
  if (!mask->Is(kConstant) || !IsVector(mask->shape()) || !terms.MayRead(mask)) return false;
  const std::byte* first = mask->literal().data();
  return std::count(first, first + mask->shape().element_count(), std::byte{0}) == 0;
}

// Gives x if `op` extends the sign of the four bits of x, or else null.
Instruction* BeforeSignExtension(Instruction* op) {
  Instruction* x = nullptr;
  if (Match(op, m::Op(kSubtract, m::Op(kXor, m::Any(&x), m::Splat(8)), m::Splat(8)))) return x;
  int64_t bound = 0;
  if (!op->Is(kSelect) || !op->operand(0)->Is(kCompare) ||
      !IsSmallNumber(op->operand(0)->operand(1), bound)) {
    return nullptr;
  }
  x = op->operand(0)->operand(0);
  const Comparison direction = op->operand(0)->Get(attr::kDirection);
  const bool is_below = direction == Comparison::kLt || direction == Comparison::kLe;
  const bool is_above = direction == Comparison::kGe || direction == Comparison::kGt;
  const bool cuts_at_8 =
      bound == (direction == Comparison::kLt || direction == Comparison::kGe ? 8 : 7);
  return (is_below || is_above) && cuts_at_8 && op->operand(is_below ? 1 : 2) == x &&
                 Match(op->operand(is_below ? 2 : 1), m::Op(kSubtract, m::Same(&x), m::Splat(16)))
             ? x
             : nullptr;
}

class Matcher {
 public:
  explicit Matcher(Terms& terms) : terms_(terms) {}

  Dequantized Find(Instruction* value) {
    Dequantized found;
    if (depth_ < kMaxDepth && --visits_left_ > 0 && value->shape().is_static()) {
      ++depth_;
      found = TakeApart(value);
      --depth_;
    }
    return found.values ? found : Dequantized{terms_.Whole(value)};
  }

 private:
  Term FindBare(Instruction* value) {
    const Dequantized found = Find(value);
    return found.is_bare() ? found.values : terms_.Whole(value);
  }

  Dequantized TakeApart(Instruction* op) {
    if (op->Is(kReshape)) return Find(op->operand(0));
    if (op->Is(kTranspose) || op->Is(kBroadcast)) return OfView(op);
    if (op->Is(kConvert)) return OfConvert(op);
    if (op->Is(kMultiply) || op->Is(kDivide)) return OfProduct(op);
    if (op->Is(kGather)) return {OfGather(op)};
    if (op->Is(kSelect) && IsAllTrue(op->operand(0), terms_)) return Find(op->operand(1));
    if (op->Is(kConcatenate)) return {OfConcatenation(op)};
    if (Instruction* x = BeforeSignExtension(op)) return {Signed(FindBare(x), op->type())};
    if (op->Is(kAdd) || op->Is(kSubtract)) return OfShift(op);
    return {IsInteger(op->type()) ? OfField(op) : Term()};
  }

  [[gnu::noinline]] Dequantized OfView(Instruction* op) {
    Dequantized x = Find(op->operand(0));
    for (Term* term : {&x.values, &x.zero_points, &x.scales, &x.biases}) {
      if (!*term) continue;
      *term = op->Is(kBroadcast)
                  ? terms_.Broadcast(*term, *op)
                  : terms_.Transposed(*term, op->operand(0)->dims(), op->dimensions());
      if (!*term) return {};
    }
    return x;
  }

  static Dequantized Rounded(Dequantized x, ElementType type) {
    if (type == ElementType::kF32) return x;
    if (!IsHalf(type) || x.rounded_type != ElementType::kF32 || x.needs_refolding()) return {};
    x.rounded_type = type;
    return x;
  }

  [[gnu::noinline]] Dequantized OfConvert(Instruction* op) {
    const Dequantized x = Find(op->operand(0));
    if (x.scales) return Rounded(x, op->type());
    return x.values && Holds(op->type(), x) ? x : Dequantized();
  }

  // Takes apart the operand that has the integers. `other` starts as a guess at the other's place.
  Dequantized FindIntegers(Instruction* op, int& other) {
    Dequantized x = Find(op->operand(1 - other));
    if (x.values && !IsWhole(x.values) && Info(op->opcode()).Has(OpInfo::kCommutative)) {
      x = Find(op->operand(other));
      other = 1 - other;
    }
    return x;
  }

  [[gnu::noinline]] Dequantized OfProduct(Instruction* op) {
    if (!IsFloat(op->type())) return {};
    int scales = op->Is(kMultiply) && op->operand(0)->Is(kBroadcast) ? 0 : 1;
    Dequantized x = FindIntegers(op, scales);
    if (!x.values || !IsWhole(x.values)) return {};
    if (x.scales) {
      const Instruction* factor = SplatSource(op->operand(scales));
      if (factor == nullptr || x.factor != 1 || !MayGoOn(x, op)) return {};
      x.factor =
          op->Is(kDivide) ? 1 / factor->literal().GetDouble() : factor->literal().GetDouble();
      return x;
    }
    x.scales = FindBare(op->operand(scales));
    x.divides = op->Is(kDivide);
    return x.scales && !IsWhole(x.scales) ? Rounded(x, op->type()) : Dequantized();
  }

  static bool MayGoOn(const Dequantized& scaled, const Instruction* op) {
    return op->type() == ElementType::kF32 && scaled.rounded_type == ElementType::kF32 &&
           !scaled.biases;
  }

  // It takes whole slices along one dimension, which stays in its place.
  [[gnu::noinline]] Term OfGather(Instruction* op) {
    const Instruction* table = op->operand(0);
    const Instruction* indices = op->operand(1);
    const Dims map = op->Get(attr::kStartIndexMap);
    if (indices->Is(kReshape)) indices = indices->operand(0);
    if (!indices->Is(kConstant) || map.size() != 1 || op->rank() != table->rank() ||
        op->Get(attr::kCollapsedSliceDims) != map || !op->Get(attr::kOperandBatchingDims).empty()) {
      return {};
    }
    const DimVector others = OtherDims(op->rank(), map);
    if (op->Get(attr::kOffsetDims) != others.list() ||
        Pick(op->dims(), others) != Pick(table->dims(), others) || !terms_.MayRead(indices)) {
      return {};
    }
    return terms_.Taken(FindBare(op->operand(0)), table->dims(), map[0], indices->literal());
  }

  [[gnu::noinline]] Dequantized OfShift(Instruction* op) {
    int64_t number = 0;
    const bool swaps =
        op->Is(kAdd) && op->operand(0)->Is(kBroadcast) && !IsSmallNumber(op->operand(1), number);
    int shift = swaps ? 0 : 1;
    Dequantized x = FindIntegers(op, shift);
    if (x.scales && !x.zero_points && x.values.offset == 0 && MayGoOn(x, op)) {
      x.biases = FindBare(op->operand(shift));
      x.bias_sign = op->Is(kAdd) ? 1 : -1;
      return x.biases ? x : Dequantized();
    }
    if (!x.values || !x.is_bare() || !IsWhole(x.values)) return {};
    if (IsSmallNumber(op->operand(shift), number)) {
      x.values.offset += op->Is(kAdd) ? number : -number;
    } else if (op->Is(kSubtract) && x.values.offset == 0) {
      x.zero_points = FindBare(op->operand(1));
      if (!x.zero_points) return {};
    } else {
      return {};
    }
    return Holds(op->type(), x) ? x : Dequantized();
  }

  static Term Signed(Term x, ElementType type) {
    if (x.nibbles.empty() || x.has_signed_nibbles || x.offset != 0 || !Holds(type, -16, 15))
      return {};
    x.has_signed_nibbles = true;
    return x;
  }

  // A convert between integers keeps their low bits, whatever it does to their values.
  static Instruction* BeforeIntegerConverts(Instruction* x) {
    for (int i = 0;
         i < 2 && x->Is(kConvert) && IsInteger(x->operand(0)->type()) && BitWidth(x->type()) >= 4;
         ++i) {
      x = x->operand(0);
    }
    return x;
  }

  [[gnu::noinline]] Term OfField(Instruction* op) {
    const auto shifts_right = [](const Instruction* x) {
      return x->Is(kShiftRightLogical) || x->Is(kShiftRightArithmetic);
    };
    Instruction* x = nullptr;
    if (op->Is(kBitcastConvert) && BitWidth(op->type()) == 4) {
      const Term words = FindBare(op->operand(0));
      const bool is_as_wide =
          words && BitWidth(words.source->type()) == BitWidth(op->operand(0)->type());
      return is_as_wide ? terms_.Fields(words, IsSigned(op->type())) : Term();
    }
    if (Match(op, m::Op(kAnd, m::Any(&x), m::Splat(15)))) {
      x = BeforeIntegerConverts(x);
      if (!shifts_right(x)) return terms_.Field(FindBare(x), 0, false);
      const Term words = FindBare(x->operand(0));
      return terms_.Field(words, FindBare(x->operand(1)));
    }
    const int top = BitWidth(op->type()) - 4;
    if (!shifts_right(op) || !IsSplatOf(op->operand(1), top)) return {};
    const bool is_signed = op->Is(kShiftRightArithmetic);
    int64_t left = 0;
    x = op->operand(0);
    if (x->Is(kShiftLeft) && IsSmallNumber(x->operand(1), left) && left >= 0) {
      x = x->operand(0);
    } else {
      left = 0;
    }
    return is_signed && !IsSigned(op->type()) ? Term()
                                              : terms_.Field(FindBare(x), top - left, is_signed);
  }

  [[gnu::noinline]] Term OfConcatenation(Instruction* op) {
    InlineVector<Term, 8> parts;
    for (Instruction* part : op->operands()) {
      if (parts.full() || part->dims() != op->operand(0)->dims()) return {};
      parts.push_back(FindBare(part));
      if (parts.back().nibbles.empty()) return {};
    }
    const auto dim = static_cast<int>(op->dimensions()[0]);
    return terms_.Interleaved(parts, Product(op->operand(0)->dims().from(dim)));
  }

  Terms& terms_;
  int depth_ = 0;
  // This keeps the time of a pass linear.
  int visits_left_ = 256;
};

}  // namespace

Dequantized MatchDequantized(Instruction* value, Terms& terms) {
  return Matcher(terms).Find(value);
}

}  // namespace picohlo::raising
