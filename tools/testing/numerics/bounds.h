// How far each element of a result may be from the reference evaluator's.
//
// A program is walked as it was written. Each array has the evaluator's value and, for each
// element, a radius: the rounding error that the element's own op may add, and whatever the radii
// of the elements that it reads may become. The radius of a sum comes from the same op on the
// magnitudes of its terms, so no element is judged by the size of another.
#ifndef PICOHLO_TOOLS_TESTING_NUMERICS_BOUNDS_H_
#define PICOHLO_TOOLS_TESTING_NUMERICS_BOUNDS_H_

#include <cstdint>

#include "interp/api/collectives.h"
#include "tools/testing/numerics/ball.h"
#include "tools/testing/numerics/writer.h"

namespace picohlo::test::numerics {

// A Winograd convolution may have this many times the error of a direct sum.
inline constexpr double kWinogradFactor = 4;

// The worst error of a blocked sum, in roundoffs times the sum of its terms' magnitudes.
double SumError(int64_t terms);

// The result of one partition. All the partitions must call this together. It throws
// std::runtime_error if the program is not valid, or has an op for which there is no rule.
Ball Enclose(const Case& program, bool uses_winograd, Collectives* link = nullptr);

}  // namespace picohlo::test::numerics

#endif  // PICOHLO_TOOLS_TESTING_NUMERICS_BOUNDS_H_
