#include "tools/testing/numerics/ball.h"

#include <iomanip>

#include "tools/testing/numerics/writer.h"

namespace picohlo::test::numerics {

std::optional<std::string> Outside(const Array& got, const Ball& want) {
  const std::vector<double> numbers = got.Numbers();
  const std::vector<double> centers = want.center.Numbers();
  if (numbers.size() != centers.size()) return "the result has the wrong size";
  int64_t count = 0;
  size_t worst = 0;
  double worst_ratio = 0;
  for (size_t i = 0; i < numbers.size(); ++i) {
    const double error = std::abs(numbers[i] - centers[i]);
    if (numbers[i] == centers[i] || error <= want.radius(i) || want.radius(i) == kAnything ||
        (std::isnan(numbers[i]) && std::isnan(centers[i]))) {
      continue;
    }
    const double ratio = std::isnan(error) ? kAnything : error / want.radius(i);
    if (count++ == 0 || ratio > worst_ratio) {
      worst = i;
      worst_ratio = ratio;
    }
  }
  if (count == 0) return std::nullopt;
  return Text(count, " of ", numbers.size(), " elements are out of bounds; element ", worst, " is ",
              std::setprecision(got.type == ElementType::kF64 ? 17 : 9), numbers[worst], ", not ",
              centers[worst], " within ", std::setprecision(3), want.radius(worst));
}

}  // namespace picohlo::test::numerics
