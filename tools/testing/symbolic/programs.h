// Random StableHLO programs with symbolic sizes, whose padding holds NaN or huge numbers.
#ifndef PICOHLO_TOOLS_TESTING_SYMBOLIC_PROGRAMS_H_
#define PICOHLO_TOOLS_TESTING_SYMBOLIC_PROGRAMS_H_

#include <cstdint>
#include <optional>
#include <string>

namespace picohlo::test {

// Generates program `seed`, and gives what FindBoundingFault() finds at every size from its least
// to its bound, with the shortest start of the program that shows a fault.
std::optional<std::string> CheckSymbolicProgram(uint64_t seed);

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_SYMBOLIC_PROGRAMS_H_
