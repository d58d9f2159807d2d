#ifndef PICOHLO_TOOLS_TESTING_NUMERICS_ARRAY_H_
#define PICOHLO_TOOLS_TESTING_NUMERICS_ARRAY_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hlo/types/element_type.h"

namespace picohlo::test::numerics {

// The elements of an array, dense and in row-major order.
struct Array {
  Array() = default;
  Array(ElementType type, int64_t count) : type(type), bytes(count * ByteWidth(type)) {}
  // Rounds the numbers to the type. For an integer type they must be whole.
  Array(ElementType type, const std::vector<double>& numbers);

  std::vector<double> Numbers() const;

  ElementType type = ElementType::kInvalid;
  std::vector<std::byte> bytes;
};

// These describe a float type: its largest finite value, its least positive value, and the largest
// relative error of rounding to it.
double Largest(ElementType type);
double Smallest(ElementType type);
double Roundoff(ElementType type);

}  // namespace picohlo::test::numerics

#endif  // PICOHLO_TOOLS_TESTING_NUMERICS_ARRAY_H_
