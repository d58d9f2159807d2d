#ifndef PICOHLO_TOOLS_TESTING_RANDOM_CHECK_H_
#define PICOHLO_TOOLS_TESTING_RANDOM_CHECK_H_

#include <cstdint>
#include <optional>
#include <string>

#include "hlo/ir/module.h"

namespace picohlo::test {

// What PrintHlo() writes, or its error.
std::string ModuleText(const Module& module);

// Generates program `seed`, which must verify, print and parse to the same module, and give the
// same on both engines. Gives the fault, with a module that shows it, cut down as far as was
// possible.
std::optional<std::string> CheckRandomProgram(uint64_t seed);

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_RANDOM_CHECK_H_
