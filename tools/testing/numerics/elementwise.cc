#include "tools/testing/numerics/elementwise.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "hlo/types/element.h"
#include "tools/testing/numerics/writer.h"

namespace picohlo::test::numerics {
namespace {

using Numbers = std::vector<double>;

// One element of an operand.
struct Interval {
  double center;
  double radius;
};

// How far the exact result of an op on finite operands moves when they move within their radii.
double Spread(Opcode opcode, Interval a, Interval b, ElementType type) {
  const auto [x, r] = a;
  const auto [y, s] = b;
  // Both engines have the same math functions, each within a few units in the last place.
  const double inaccuracy = 8 * Roundoff(ComputeType(type));
  switch (opcode) {
    case Opcode::kConvert:
      return r;
    case Opcode::kAdd:
    case Opcode::kSubtract:
      return r + s;
    case Opcode::kMultiply:
      return std::abs(x) * s + std::abs(y) * r + r * s;
    case Opcode::kDivide:
      return s < std::abs(y) ? (r + std::abs(x / y) * s) / (std::abs(y) - s) : kAnything;
    case Opcode::kExp:
      return std::exp(x + r) * (std::min(r, 1.0) + inaccuracy);
    case Opcode::kTanh:
      return r / std::pow(std::cosh(std::max(std::abs(x) - r, 0.0)), 2) +
             inaccuracy * std::abs(std::tanh(x));
    case Opcode::kRsqrt:
      return r < x ? (r / (x - r) / 2 + inaccuracy) / std::sqrt(x - r) : kAnything;
    default:
      throw std::runtime_error(Text("there is no error bound for ", Name(opcode)));
  }
}

double MaximumRadius(Interval a, Interval b) {
  if (std::isinf(a.radius) || std::isinf(b.radius)) return kAnything;
  if (a.center + a.radius < b.center - b.radius) return b.radius;
  if (b.center + b.radius < a.center - a.radius) return a.radius;
  return std::max(a.radius, b.radius);
}

// The radius of a result that has an infinity or a NaN for an operand.
double NonFiniteRadius(Opcode opcode, Interval a, Interval b) {
  if (std::isinf(a.radius) || std::isinf(b.radius)) return kAnything;
  const auto may_change_sign = [](Interval x) {
    return x.radius > 0 && x.radius >= std::abs(x.center);
  };
  const bool takes_signs = opcode == Opcode::kMultiply || opcode == Opcode::kDivide;
  return takes_signs && (may_change_sign(a) || may_change_sign(b)) ? kAnything : 0;
}

// No rewrite may cross a barrier, so a sum ahead of one is rounded just as it is written.
double BarrierRadius(ElementType type, double center, Interval a, Interval b) {
  const auto distance = [&](double direction) {
    const double sum = a.center + direction * (a.radius + b.radius) + b.center;
    return std::abs(DecodeFloat(type, EncodeFloat(type, sum)) - center);
  };
  return std::max(distance(-1), distance(1));
}

}  // namespace

Numbers ElementwiseRadii(const Instruction& op, const Ball& first, const Ball& last,
                         const Array& center) {
  const Opcode opcode = op.opcode();
  if (op.Is(Opcode::kConvert) && BitWidth(first.center.type) < BitWidth(op.type())) {
    return first.radii;
  }
  const Instruction* user = op.sole_user();
  const bool meets_barrier =
      op.Is(Opcode::kAdd) && user != nullptr && user->Is(Opcode::kOptimizationBarrier);
  const Rounding round(op.type());
  const Numbers x = first.center.Numbers();
  const Numbers y = last.center.Numbers();
  Numbers radii = center.Numbers();
  for (size_t i = 0; i < radii.size(); ++i) {
    const double result = radii[i];
    const Interval a = {x[i], first.radius(i)};
    const Interval b = {y[i], last.radius(i)};
    if (opcode == Opcode::kMaximum) {
      radii[i] = MaximumRadius(a, b);
    } else if (!std::isfinite(a.center) || !std::isfinite(b.center)) {
      radii[i] = NonFiniteRadius(opcode, a, b);
    } else if (meets_barrier) {
      radii[i] = BarrierRadius(op.type(), result, a, b);
    } else {
      const bool underflows = result == 0 && a.center != 0 && b.center != 0 &&
                              (opcode == Opcode::kMultiply || opcode == Opcode::kDivide);
      const double least = underflows ? Smallest(op.type()) : 0;
      radii[i] = round(result, Spread(opcode, a, b, op.type()) + least);
    }
  }
  return radii;
}

}  // namespace picohlo::test::numerics
