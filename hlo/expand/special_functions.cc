#include "hlo/expand/special_functions.h"

#include <iterator>
#include <limits>
#include <numbers>

namespace picohlo {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kPi = std::numbers::pi;
constexpr double kHalfLogTwoPi = 0.91893853320467274;
constexpr ElementType kWide = ElementType::kF64;

// From fit_coefficients.py. Each is a polynomial on [-1, 1], highest power first.
// Relative error 6.4e-09.
constexpr double kErfInvCenter[] = {
    -3.40725933e-05, 3.56078603e-05, 0.000285724699, -0.000845699529, -0.00048558786,
    0.0085292729,    -0.0195738499,  -0.0261087055,  0.616600698,     1.50140936};
// Relative error 7.3e-09.
constexpr double kErfInvTail[] = {5.16621435e-05, -8.83028069e-05, -0.000139786694, 0.00072668749,
                                  -0.00160495083, 0.00269506235,   -0.0041524568,   0.00604375849,
                                  0.903020497,    2.93323165};
// Relative error 7.7e-07.
constexpr double kErfInvFarTail[] = {0.000122020798, -0.000328492691, -0.000170587985, 1.11134126,
                                     4.8499064};

// B2, B4, ... The series that use them reach f64's precision for an argument of kShift or more.
constexpr double kBernoulli[] = {1.0 / 6,       -1.0 / 30, 1.0 / 42,      -1.0 / 30,    5.0 / 66,
                                 -691.0 / 2730, 7.0 / 6,   -3617.0 / 510, 43867.0 / 798};
constexpr int kBernoulliCount = static_cast<int>(std::size(kBernoulli));
constexpr int kShift = 10;

Term Polynomial(Term x, List<double> coefficients) {
  Term sum = x.Like(coefficients[0]);
  for (const double coefficient : coefficients.from(1)) sum = sum * x + coefficient;
  return sum;
}

Term AtLeastF32(Term x) { return x.As(x.type() == kWide ? kWide : ElementType::kF32); }
Term IsWhole(Term x) { return x == x.Apply(Opcode::kFloor); }
Term IsPole(Term x) { return (x <= 0) & IsWhole(x); }
// Pi times the distance to the nearest integer, which is exact however large x is.
Term ReducedAngle(Term x) { return kPi * (x - x.Apply(Opcode::kRoundNearestEven)); }

// One step of Halley's method triples the digits of y, where erf(y) is about a >= 0.
Term ImproveErfInv(Term y, Term a) {
  const Term excess = Select(a < 0.5, y.Apply(Opcode::kErf) - a, (1 - a) - y.Apply(Opcode::kErfc));
  const Term step = excess * Exp(y * y) * (0.5 / std::numbers::inv_sqrtpi);
  return y - step / (1 + y * step);
}

// The sum of B(2k) weight(2k) / z^(2k - 2).
Term BernoulliSeries(Term z, double (*weight)(int)) {
  const Term inverse_square = 1 / (z * z);
  Term sum = z.Like(0);
  for (int k = kBernoulliCount; k > 0; --k) {
    sum = sum * inverse_square + kBernoulli[k - 1] * weight(2 * k);
  }
  return sum;
}

Term WideLogGamma(Term x) {
  const Term reflected = x < 0;
  const Term y = Select(reflected, 1 - x, x);
  const Term small = y < kShift;
  Term product = y;
  for (int k = 1; k < kShift; ++k) product = product * (y + k);
  const Term z = Select(small, y + kShift, y);
  const Term series = BernoulliSeries(z, [](int n) { return 1.0 / (n * (n - 1)); });
  const Term stirling = (z - 0.5) * (Log(z) - 1) + (kHalfLogTwoPi - 0.5) + series / z;
  const Term positive =
      Select((y == 1) | (y == 2), 0, Select(small, stirling - Log(product), stirling));
  const Term negative = Log(kPi / Abs(ReducedAngle(x).Apply(Opcode::kSin))) - positive;
  return Select(Abs(x) == kInfinity, kInfinity, Select(reflected, negative, positive));
}

Term WideDigamma(Term x) {
  const Term reflected = x < 0;
  const Term y = Select(reflected, 1 - x, x);
  const Term z = y + kShift;
  Term sum = Log(z) - 0.5 / z - BernoulliSeries(z, [](int n) { return 1.0 / n; }) / (z * z);
  for (int k = kShift - 1; k >= 0; --k) sum = sum - 1 / (y + k);
  const Term negative = sum - kPi / ReducedAngle(x).Apply(Opcode::kTan);
  return Select(IsPole(x), kNan, Select(reflected, negative, sum));
}

// The first terms, and then Euler and Maclaurin's formula.
Term WideZeta(Term s, Term q) {
  constexpr int kTerms = 16;
  const Term exponent = -s;
  const Term z = q + kTerms;
  const Term inverse_square = 1 / (z * z);
  Term series = z.Like(0);
  for (int k = kBernoulliCount; k > 0; --k) {
    const double n = 2 * k;
    series = (kBernoulli[k - 1] + series * (s + (n - 1)) * (s + n) * inverse_square) *
             (1 / (n * (n - 1)));
  }
  const Term power = z.Apply(Opcode::kPower, exponent);
  Term sum = Select(power == 0, 0, power * (z / (s - 1) + 0.5 + s / z * series));
  for (int k = kTerms - 1; k >= 0; --k) sum = sum + (q + k).Apply(Opcode::kPower, exponent);
  const Term undefined = (s < 1) | ((q <= 0) & (s != s.Apply(Opcode::kFloor)));
  const Term at_pole = Select(IsWhole(s * 0.5) & (Abs(s) < kInfinity), kInfinity, sum.Like(kNan));
  return Select(s == 1, kInfinity, Select(IsPole(q), at_pole, Select(undefined, kNan, sum)));
}

}  // namespace

// The power series up to kLimit, and the asymptotic one beyond.
Term BesselI1e(Term x) {
  constexpr double kLimit = 20;
  const Term wide = x.As(kWide);
  const Term a = Abs(wide);
  const Term quarter_square = a * a * 0.25;
  Term near = a.Like(1);
  for (int k = 36; k > 0; --k) near = 1 + near * quarter_square * (1.0 / (k * (k + 1)));
  const Term inverse = 0.125 / a;
  Term far = a.Like(1);
  for (int k = 22; k > 0; --k) far = 1 + far * inverse * (((2.0 * k - 1) * (2 * k - 1) - 4) / k);
  const Term result = Select(a <= kLimit, near * (0.5 * wide) * Exp(-a),
                             wide.Apply(Opcode::kSign) * far / Sqrt(2 * kPi * a));
  return result.As(x.type());
}

Term Digamma(Term x) { return WideDigamma(x.As(kWide)).As(x.type()); }

// erf_inv(x) / x is smooth in w = -log(1 - x^2), and in its root towards the ends.
Term ErfInv(Term x) {
  const Term y = AtLeastF32(x);
  const Term a = Abs(y);
  const Term w = -(-(y * y)).Apply(Opcode::kLog1p);
  const Term root = Sqrt(w);
  Term ratio = Select(w < 5, Polynomial(w * 0.4 - 1, kErfInvCenter),
                      Polynomial((root - 3.1) * (1 / 0.9), kErfInvTail));
  Term result = ratio * y;
  if (y.type() == kWide) {
    ratio = Select(w < 16, ratio, Polynomial((root - 5) * (1 / 1.1), kErfInvFarTail));
    result = y.Apply(Opcode::kSign) * ImproveErfInv(ratio * a, a);
  }
  return Select(a == 1, y * kInfinity, result).As(x.type());
}

Term LogGamma(Term x) { return WideLogGamma(x.As(kWide)).As(x.type()); }

// (-1)^(n + 1) n! zeta(n + 1, x)
Term Polygamma(Term n, Term x) {
  const Term order = n.As(kWide);
  const Term y = x.As(kWide);
  const Term size = Exp(WideLogGamma(order + 1)) * WideZeta(order + 1, y);
  const Term result = Select(order == 0, WideDigamma(y), Select(IsWhole(order * 0.5), -size, size));
  const Term undefined = (order < 0) | (order != order.Apply(Opcode::kFloor));
  return Select(undefined, kNan, result).As(x.type());
}

Term Zeta(Term s, Term q) { return WideZeta(s.As(kWide), q.As(kWide)).As(s.type()); }

}  // namespace picohlo
