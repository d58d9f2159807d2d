#include "tools/testing/numerics/values.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "tools/testing/numerics/array.h"

namespace picohlo::test::numerics {
namespace {

using arrays::Random;
using Numbers = std::span<double>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Cuts the numbers into a few stretches of random lengths.
template <typename Visit>
void ForEachStretch(Random& random, Numbers numbers, Visit visit) {
  const int64_t longest = std::ssize(numbers) / random.Between(2, 8) + 1;
  while (!numbers.empty()) {
    const auto length = std::min<size_t>(numbers.size(), random.Between(1, longest));
    visit(numbers.first(length));
    numbers = numbers.subspan(length);
  }
}

void Sprinkle(Random& random, Numbers numbers, double value) {
  for (int64_t left = random.Between(1, 3); left > 0; --left) {
    numbers[random.Between(0, std::ssize(numbers) - 1)] = random.OneIn(2) ? value : -value;
  }
}

void Scale(Numbers numbers, double factor) {
  for (double& x : numbers) x *= factor;
}

// Changes normal numbers into those of the theme.
void Apply(Random& random, Theme theme, ElementType type, size_t channels, Numbers numbers) {
  const double largest = Largest(type);
  switch (theme) {
    case Theme::kNormal:
      return;
    case Theme::kOutliers:
      return Sprinkle(random, numbers, LogUniform(random, 100, std::min(largest, 1e30)));
    case Theme::kNans:
      // A sequence may be padded with NaN at its end.
      if (random.OneIn(3)) std::ranges::fill(numbers.last(numbers.size() / 5), kNan);
      return Sprinkle(random, numbers, kNan);
    case Theme::kInfinities:
      return Sprinkle(random, numbers, kInfinity);
    case Theme::kZeros:
      for (double& x : numbers) x = std::max(x, 0.0);
      return ForEachStretch(random, numbers, [&](Numbers part) { Scale(part, random.OneIn(2)); });
    case Theme::kSparse: {
      const auto gap = static_cast<int64_t>(LogUniform(random, 20, 500));
      for (double& x : numbers) x = random.OneIn(gap) ? x : 0;
      return;
    }
    case Theme::kLargeMean: {
      const double mean = LogUniform(random, 10, std::min(std::sqrt(largest), 1e7));
      for (double& x : numbers) x += mean;
      return;
    }
    case Theme::kOneValue:
      std::ranges::fill(numbers, random.Choose({0.8, 0.1, 0.7, 1.0 / 3}));
      return;
    case Theme::kRuns:
      return ForEachStretch(random, numbers,
                            [&](Numbers part) { std::ranges::fill(part, random.Fraction()); });
    case Theme::kHuge:
      for (double& x : numbers) x = std::abs(x);
      return Scale(numbers, largest / LogUniform(random, 16, 2048));
    case Theme::kTiny:
      return Scale(numbers, Smallest(type) / Roundoff(type) * LogUniform(random, 1e-2, 1e4));
    case Theme::kWhole: {
      const bool is_mask = random.OneIn(2);
      for (double& x : numbers) x = is_mask ? (x > 1.5 ? 1 : 0) : std::round(3 * x);
      return;
    }
    case Theme::kChannels: {
      std::vector<double> scales(channels);
      for (double& scale : scales) scale = LogUniform(random, 1e-3, 1e2);
      for (size_t i = 0; i < numbers.size(); ++i) numbers[i] *= scales[i % channels];
      return;
    }
    case Theme::kSteps: {
      const double ratio = LogUniform(random, 2, 1e6);
      return ForEachStretch(random, numbers,
                            [&](Numbers part) { Scale(part, random.OneIn(2) ? 1 : 1 / ratio); });
    }
  }
}

}  // namespace

std::string_view NameOf(Theme theme) {
  constexpr std::string_view kNames[kThemeCount] = {
      "normal",    "outliers", "NaNs", "infinities", "zeros", "sparse",   "a large mean",
      "one value", "runs",     "huge", "tiny",       "whole", "channels", "steps"};
  return kNames[static_cast<int>(theme)];
}

double Normal(Random& random) {
  double sum = 0;
  for (int i = 0; i < 3; ++i) sum += random.Fraction();
  return 2 * sum - 3;
}

double LogUniform(Random& random, double low, double high) {
  return low * std::pow(high / low, random.Fraction());
}

std::vector<double> Draw(Random& random, Theme theme, ElementType type, Dims dims) {
  std::vector<double> numbers(Product(dims));
  if (!IsFloat(type)) {
    const int64_t size = int64_t{1} << (type == ElementType::kPred ? 1 : BitWidth(type));
    const int64_t lowest = IsSigned(type) ? -size / 2 : 0;
    for (double& x : numbers) x = static_cast<double>(random.Between(lowest, lowest + size - 1));
    return numbers;
  }
  for (double& x : numbers) x = Normal(random);
  Apply(random, theme, type, dims.back(), numbers);
  return numbers;
}

}  // namespace picohlo::test::numerics
