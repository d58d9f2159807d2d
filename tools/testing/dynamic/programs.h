// Random programs with bounded dynamic dimensions, whose padding holds NaN or huge numbers.
#ifndef PICOHLO_TOOLS_TESTING_DYNAMIC_PROGRAMS_H_
#define PICOHLO_TOOLS_TESTING_DYNAMIC_PROGRAMS_H_

#include <cstdint>
#include <optional>
#include <string>

namespace picohlo::test {

// Generates program `seed`, on which the engines must agree exactly. Gives the fault, with the
// shortest start of the program that shows one, and the sizes of its inputs.
std::optional<std::string> CheckDynamicProgram(uint64_t seed);

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_DYNAMIC_PROGRAMS_H_
