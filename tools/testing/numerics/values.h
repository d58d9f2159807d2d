// Seeded numbers that are hard on fast kernels.
#ifndef PICOHLO_TOOLS_TESTING_NUMERICS_VALUES_H_
#define PICOHLO_TOOLS_TESTING_NUMERICS_VALUES_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "hlo/base/list.h"
#include "hlo/types/element_type.h"
#include "tools/arrays/random.h"

namespace picohlo::test::numerics {

enum class Theme : uint8_t {
  kNormal,
  kOutliers,
  kNans,
  kInfinities,
  // Long stretches are zero, and so is half of the rest.
  kZeros,
  // All but a few in a hundred, or in a thousand, are zero.
  kSparse,
  kLargeMean,
  kOneValue,
  kRuns,
  // Near overflow, and of one sign.
  kHuge,
  // Around the least normal number.
  kTiny,
  kWhole,
  // Each place along the last dimension has its own magnitude.
  kChannels,
  // Stretches differ in magnitude by factors from 2 to a million.
  kSteps,
};

inline constexpr int kThemeCount = static_cast<int>(Theme::kSteps) + 1;

std::string_view NameOf(Theme theme);

// Roughly normal, with a mean of 0 and a deviation of 1.
double Normal(arrays::Random& random);
// A number between two positive ones, whose logarithm is uniform.
double LogUniform(arrays::Random& random, double low, double high);

// Numbers for an array of `type`. Integers ignore the theme, and fill their type's range.
std::vector<double> Draw(arrays::Random& random, Theme theme, ElementType type, Dims dims);

}  // namespace picohlo::test::numerics

#endif  // PICOHLO_TOOLS_TESTING_NUMERICS_VALUES_H_
