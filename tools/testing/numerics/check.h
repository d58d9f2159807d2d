#ifndef PICOHLO_TOOLS_TESTING_NUMERICS_CHECK_H_
#define PICOHLO_TOOLS_TESTING_NUMERICS_CHECK_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "tools/testing/numerics/writer.h"

namespace picohlo::test::numerics {

struct Outcome {
  std::optional<std::string> fault;
  // The names of the program's steps, and of the passes that changed it. A program that is fused
  // whole also has "a single step".
  std::set<std::string> paths;
  // Whether some step was shared among the threads.
  bool threaded = false;
  // The share of the result's elements that have a finite bound.
  double judged = 0;
};

// Compiles a program with the default options, for one thread and for three. Both must give the
// same bits, and each element must lie within its own error bound.
Outcome Check(const Case& program);

}  // namespace picohlo::test::numerics

#endif  // PICOHLO_TOOLS_TESTING_NUMERICS_CHECK_H_
