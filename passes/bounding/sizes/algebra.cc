#include "passes/bounding/sizes/algebra.h"

#include <cstdlib>
#include <numeric>
#include <utility>

namespace picohlo::bounding {
namespace {

// With these limits, and atoms that fit in s32, no arithmetic on forms leaves int64_t.
constexpr int64_t kMaxFactor = int64_t{1} << 26;
constexpr int64_t kMaxConstant = int64_t{1} << 34;

int64_t FloorMod(int64_t x, int64_t divisor) { return (x % divisor + divisor) % divisor; }
int64_t FloorDiv(int64_t x, int64_t divisor) { return (x - FloorMod(x, divisor)) / divisor; }

}  // namespace

Algebra::Form Algebra::FormOf(Size x) const {
  if (x == kUnknown) return {.divisor = 0};
  const Node& node = nodes_[x];
  if (node.range.is_point()) return {.constant = node.range.least};
  if (node.kind != Kind::kForm) return {.terms = {{x, 1}}};
  return {node.terms, node.constant, node.divisor};
}

Algebra::Form Algebra::Sum(const Form& x, const Form& y, int64_t factor, int64_t divisor) {
  const int64_t left = y.divisor * divisor;
  const int64_t right = x.divisor * factor;
  if (left * x.divisor == 0 || left > kMaxFactor || std::abs(right) > kMaxFactor) {
    return {.divisor = 0};
  }
  Form sum = {.constant = x.constant * left + y.constant * right, .divisor = x.divisor * left};
  int64_t common = std::gcd(sum.constant, sum.divisor);
  for (int i = 0, j = 0; i < x.terms.size() || j < y.terms.size();) {
    const Size of_x = i < x.terms.size() ? x.terms[i].atom : INT32_MAX;
    const Size of_y = j < y.terms.size() ? y.terms[j].atom : INT32_MAX;
    Term term = {std::min(of_x, of_y)};
    if (term.atom == of_x) term.factor += x.terms[i++].factor * left;
    if (term.atom == of_y) term.factor += y.terms[j++].factor * right;
    if (term.factor == 0) continue;
    if (sum.terms.full()) return {.divisor = 0};
    sum.terms.push_back(term);
    common = std::gcd(common, term.factor);
  }
  sum.constant /= common;
  sum.divisor /= common;
  bool is_modest = std::abs(sum.constant) <= kMaxConstant && sum.divisor <= kMaxFactor;
  for (Term& term : sum.terms) is_modest &= std::abs(term.factor /= common) <= kMaxFactor;
  return is_modest ? sum : Form{.divisor = 0};
}

// The form with the smallest factors that leaves the same remainder.
Algebra::Form Algebra::Reduced(const Form& x, int64_t modulus) {
  if (x.divisor == 0 || modulus * x.divisor > kMaxFactor) return {.divisor = 0};
  Form reduced = x;
  reduced.constant = FloorMod(x.constant, modulus * x.divisor);
  for (Term& term : reduced.terms) term.factor = FloorMod(term.factor, modulus * x.divisor);
  return Sum({}, reduced, 1);
}

Interval Algebra::RangeOfForm(const Form& x, int cases) const {
  if (x.divisor == 0) return {};
  Interval sum = {x.constant, x.constant};
  int choice = -1;
  for (int i = 0; i < x.terms.size(); ++i) {
    const auto [atom, factor] = x.terms[i];
    const auto [least, most] = range(atom);
    sum.least += factor * (factor > 0 ? least : most);
    sum.most += factor * (factor > 0 ? most : least);
    if (IsAtom(atom, SizeOp::kMinimum) || IsAtom(atom, SizeOp::kMaximum)) choice = i;
  }
  sum = {-FloorDiv(-sum.least, x.divisor), FloorDiv(sum.most, x.divisor)};
  if (choice < 0 || cases == 0) return sum;

  // n - max(n - 3, 0) is min(3, n).
  const auto [atom, factor] = x.terms[choice];
  const Node& node = nodes_[atom];
  Form rest = x;
  rest.terms.erase(choice);
  const Interval first = RangeOfForm(Sum(rest, FormOf(node.x), factor, x.divisor), cases - 1);
  const Interval second = RangeOfForm(Sum(rest, FormOf(node.y), factor, x.divisor), cases - 1);
  const bool is_maximum = (node.op == SizeOp::kMaximum) == (factor > 0);
  return sum.Within(RangeOf(is_maximum ? SizeOp::kMaximum : SizeOp::kMinimum, first, second, {}));
}

Size Algebra::Intern(Node node) {
  uint64_t hash = HashCombine(static_cast<uint64_t>(node.kind), static_cast<uint64_t>(node.op));
  const int64_t parts[] = {node.x, node.y, node.z, node.constant, node.divisor};
  for (const int64_t part : parts) {
    hash = HashCombine(hash, part);
  }
  for (const Term& term : node.terms) hash = HashCombine(HashCombine(hash, term.atom), term.factor);
  const Size* found = table_.Find(hash, [&](Size size) {
    const Node& other = nodes_[size];
    return other.kind == node.kind && other.op == node.op && other.x == node.x &&
           other.y == node.y && other.z == node.z && other.terms == node.terms &&
           other.constant == node.constant && other.divisor == node.divisor;
  });
  if (found != nullptr) node.range = range(*found);
  // A range is empty only for sizes that the module's assertions refuse.
  const bool is_constant = node.kind == Kind::kForm && node.terms.empty();
  if (node.range.least >= node.range.most && !is_constant) return Constant(node.range.least);
  if (found != nullptr) return *found;
  node.terms = arena_.Copy(node.terms);
  const Size size = nodes_.size();
  return node.range.fits_s32() && nodes_.push_back(node) && table_.Insert(hash, size) ? size
                                                                                      : kUnknown;
}

Size Algebra::SizeOf(const Form& x, Interval known) {
  if (x.divisor == 0) return kUnknown;
  if (x.terms.empty()) return Constant(x.constant / x.divisor);
  if (x.terms.size() == 1 && x.terms[0].factor == 1 && x.constant == 0 && x.divisor == 1) {
    return x.terms[0].atom;
  }
  return Intern({.terms = x.terms,
                 .constant = x.constant,
                 .divisor = x.divisor,
                 .range = RangeOfForm(x).Within(known)});
}

Size Algebra::Variable(Interval range) {
  return Intern({.kind = Kind::kVariable, .constant = nodes_.size(), .range = range});
}

Size Algebra::Constant(int64_t value) {
  return Intern({.constant = value, .range = {value, value}});
}

void Algebra::Assume(Size x, int64_t value) {
  const Form form = FormOf(x);
  if (form.terms.size() != 1) return;
  const auto [atom, factor] = form.terms[0];
  const int64_t scaled = value * form.divisor - form.constant;
  if (scaled % factor != 0 || !range(atom).Contains(scaled / factor)) return;
  Node& node = nodes_[atom];
  node.range = {scaled / factor, scaled / factor};
  if (IsAtom(atom, SizeOp::kNotEqual) && scaled == 0 && range(node.y).is_point()) {
    Assume(node.x, range(node.y).least);
  }
}

Size Algebra::Modulo(Size x, Size divisor) {
  const int64_t k = range(divisor).least;
  const int64_t quotient = FloorDiv(range(x).least, k);
  if (quotient == FloorDiv(range(x).most, k)) {
    return SizeOf(Sum(FormOf(x), {.constant = quotient * k}, -1));
  }
  // x mod k is k - 1 - (-1 - x) mod k. Taking the simpler of the two makes (n + 1) / 2 and
  // -floor(-n / 2) one size.
  const Form own = Reduced(FormOf(x), k);
  const Form mirror = Reduced(Sum({.constant = -1}, FormOf(x), -1), k);
  const bool is_mirrored = !own.terms.empty() && !mirror.terms.empty() &&
                           std::pair(mirror.terms[0].factor, mirror.constant) <
                               std::pair(own.terms[0].factor, own.constant);
  const Size reduced = SizeOf(is_mirrored ? mirror : own);
  Node atom = {.kind = Kind::kModulo, .x = x, .y = divisor, .range = {0, k - 1}};
  if (reduced == kUnknown) return Intern(atom);
  atom.x = reduced;
  const Size modulo =
      range(reduced).is_point() ? Constant(FloorMod(range(reduced).least, k)) : Intern(atom);
  return is_mirrored ? SizeOf(Sum({.constant = k - 1}, FormOf(modulo), -1)) : modulo;
}

Size Algebra::Borrow(Size x, Size divisor) {
  const bool can_borrow = range(x).least < 0 && Modulo(x, divisor) != Constant(0);
  return Intern({.kind = Kind::kBorrow, .x = x, .y = divisor, .range = {0, can_borrow ? 1 : 0}});
}

Size Algebra::Remainder(Size x, Size divisor) {
  const Form modulo = FormOf(Modulo(x, divisor));
  const Size result = SizeOf(Sum(modulo, FormOf(Borrow(x, divisor)), -range(divisor).least),
                             RangeOf(SizeOp::kRemainder, range(x), range(divisor), {}));
  if (result == kUnknown) return kUnknown;
  nodes_[result].dividend = x;
  nodes_[result].modulus = divisor;
  return result;
}

Size Algebra::Multiply(Size x, Size y, Interval known) {
  if (range(x).is_point()) std::swap(x, y);
  if (range(y).is_point()) return SizeOf(Sum({}, FormOf(x), range(y).least), known);
  // (4 * a) * b is 4 * (a * b).
  for (int i = 0; i < 2; ++i, std::swap(x, y)) {
    const Node node = nodes_[x];
    if (node.terms.size() != 1 || node.constant != 0) continue;
    const Size product = Calculate(SizeOp::kMultiply, node.terms[0].atom, y);
    return SizeOf(Sum({}, FormOf(product), node.terms[0].factor, node.divisor), known);
  }
  return kUnknown;
}

// JAX rounds a quotient down where sign(x) != sign(divisor) and the remainder is not 0.
Size Algebra::MatchBorrow(Size signs_differ, Size is_inexact) {
  const Size rest = IsAtom(is_inexact, SizeOp::kNotEqual) ? nodes_[is_inexact].x : is_inexact;
  const Node node = nodes_[rest];
  if (node.dividend == kUnknown || is_inexact != Calculate(SizeOp::kNotEqual, rest, Constant(0))) {
    return kUnknown;
  }
  const Size borrow = Borrow(node.dividend, node.modulus);
  const Size sign = Sign(node.dividend);
  const bool matches =
      signs_differ == borrow || signs_differ == Calculate(SizeOp::kNotEqual, sign, Constant(1));
  return matches ? borrow : kUnknown;
}

Size Algebra::Compare(SizeOp op, Size x, Size y) {
  const Interval difference = RangeOfForm(Sum(FormOf(x), FormOf(y), -1));
  if (op == SizeOp::kMinimum || op == SizeOp::kMaximum) {
    if (difference.most <= 0) return op == SizeOp::kMinimum ? x : y;
    if (difference.least >= 0) return op == SizeOp::kMinimum ? y : x;
    const bool is_and = op == SizeOp::kMinimum && range(x).least == 0 && range(x).most == 1;
    return is_and ? MatchBorrow(x, y) : kUnknown;
  }
  if (const Interval truth = RangeOf(op, difference, {0, 0}, {}); truth.is_point()) {
    return Constant(truth.least);
  }
  if (y != Constant(0)) return kUnknown;
  const Node node = nodes_[x];
  if (node.dividend != kUnknown && (op == SizeOp::kLess || node.range.most <= 0)) {
    return Borrow(node.dividend, node.modulus);
  }
  return op == SizeOp::kNotEqual && node.range.least == 0 && node.range.most == 1 ? x : kUnknown;
}

Size Algebra::Simplify(SizeOp op, Size x, Size y, Size z, Interval known) {
  switch (op) {
    case SizeOp::kAdd:
    case SizeOp::kSubtract:
      return SizeOf(Sum(FormOf(x), FormOf(y), op == SizeOp::kAdd ? 1 : -1), known);
    case SizeOp::kMultiply:
      return Multiply(x, y, known);
    case SizeOp::kDivide:
    case SizeOp::kRemainder: {
      if (!range(y).is_point() || range(y).least < 1) return kUnknown;
      const Size rest = Remainder(x, y);
      if (op == SizeOp::kRemainder) return rest;
      return SizeOf(Sum({}, Sum(FormOf(x), FormOf(rest), -1), 1, range(y).least), known);
    }
    case SizeOp::kSelect: {
      if (range(x).is_point()) return range(x).least != 0 ? y : z;
      const Interval step = RangeOfForm(Sum(FormOf(y), FormOf(z), -1));
      return step.is_point() ? SizeOf(Sum(FormOf(z), FormOf(x), step.least), known) : kUnknown;
    }
    default:
      return Compare(op, x, y);
  }
}

Size Algebra::Apply(SizeOp op, Size x, Size y, Size z) {
  if (x == kUnknown || y == kUnknown || z == kUnknown) return kUnknown;
  const Interval known = RangeOf(op, range(x), range(y), range(z));
  if (known.is_point()) return Constant(known.least);
  if (const Size simpler = Simplify(op, x, y, z, known); simpler != kUnknown) return simpler;
  const bool commutes = op == SizeOp::kMultiply || op == SizeOp::kMinimum || op == SizeOp::kMaximum;
  if (commutes && x > y) std::swap(x, y);
  return Intern({.kind = Kind::kOp,
                 .op = op,
                 .x = x,
                 .y = y,
                 .z = op == SizeOp::kSelect ? z : kUnknown,
                 .range = known});
}

}  // namespace picohlo::bounding
