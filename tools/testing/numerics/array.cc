#include "tools/testing/numerics/array.h"

#include <cmath>
#include <iterator>

#include "hlo/types/element.h"

namespace picohlo::test::numerics {

Array::Array(ElementType type, const std::vector<double>& numbers)
    : Array(type, std::ssize(numbers)) {
  std::byte* element = bytes.data();
  for (const double number : numbers) {
    StoreDouble(type, number, element);
    element += ByteWidth(type);
  }
}

std::vector<double> Array::Numbers() const {
  const int width = ByteWidth(type);
  std::vector<double> numbers(bytes.size() / width);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = LoadAsDouble(type, &bytes[i * width]);
  return numbers;
}

double Largest(ElementType type) {
  return DecodeFloat(type,
                     HighestBits(type) - (Info(type).encoding == FloatEncoding::kIeee ? 1 : 0));
}

double Smallest(ElementType type) { return DecodeFloat(type, 1); }

double Roundoff(ElementType type) { return std::ldexp(1.0, -1 - Info(type).mantissa_bits); }

}  // namespace picohlo::test::numerics
