#ifndef PICOHLO_TOOLS_TESTING_NUMERICS_BALL_H_
#define PICOHLO_TOOLS_TESTING_NUMERICS_BALL_H_

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "tools/testing/numerics/array.h"

namespace picohlo::test::numerics {

inline constexpr double kAnything = std::numeric_limits<double>::infinity();

// A value, and how far from it each element may be.
struct Ball {
  bool is_exact() const { return radii.empty(); }
  double radius(size_t i) const { return radii.empty() ? 0 : radii[i]; }

  Array center;
  // A radius of 0 asks for the same number, infinity or NaN. An infinite radius allows anything,
  // because an op as written, or the sum of its terms' magnitudes, may overflow.
  std::vector<double> radii;
  // A tuple has only these.
  std::vector<Ball> elements;
};

// Describes the worst of the elements that lie outside the ball, if there are any.
std::optional<std::string> Outside(const Array& got, const Ball& want);

// Widens a radius by the rounding of a result: the evaluator's, and that of the tiled engine. In
// f32 and f64 it leaves room for two more, which is the small factor that a rewrite may cost.
class Rounding {
 public:
  explicit Rounding(ElementType type)
      : relative_(IsFloat(type) ? Roundoff(type) * (BitWidth(type) < 32 ? 2 : 4) : 0),
        absolute_(IsFloat(type) ? Smallest(type) : 1),
        largest_(IsFloat(type) ? Largest(type) : kAnything) {}

  double operator()(double center, double radius) const {
    if (center == 0 && radius == 0) return 0;
    radius += relative_ * (std::abs(center) + radius) + absolute_;
    return std::abs(center) + radius <= largest_ ? radius : kAnything;
  }
  double largest() const { return largest_; }

 private:
  double relative_;
  double absolute_;
  double largest_;
};

}  // namespace picohlo::test::numerics

#endif  // PICOHLO_TOOLS_TESTING_NUMERICS_BALL_H_
