// GoogleTest expectations on HLO text. See differential.h for what is checked.
//
//   test::ExpectEnginesAgree(R"(ENTRY main { ... })", {.weights = 1, .kernels = {"gemm"}});
#ifndef PICOHLO_TOOLS_TESTING_ENGINES_H_
#define PICOHLO_TOOLS_TESTING_ENGINES_H_

#include <string_view>

#include "gtest/gtest.h"
#include "tools/testing/differential.h"

namespace picohlo::test {

inline void ExpectEnginesAgree(std::string_view hlo, const EngineOptions& options = {}) {
  if (const auto fault = FindDisagreement(hlo, options)) ADD_FAILURE() << *fault << "\n" << hlo;
}

inline void ExpectSurvivesAllocationFailures(std::string_view hlo,
                                             const EngineOptions& options = {}) {
  if (const auto fault = FindAllocationFault(hlo, options)) ADD_FAILURE() << *fault << "\n" << hlo;
}

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_ENGINES_H_
