#include <fstream>
#include <sstream>

#include "gtest/gtest.h"
#include "hlo/clone/clone.h"
#include "picohlo.hpp"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"
#include "tools/testing/symbolic/check.h"
#include "tools/testing/symbolic/programs.h"

namespace picohlo::test {
namespace {

// export.py exports each for f32[2, n, 4], with n at least kLeast.
constexpr int64_t kLeast = 4;
constexpr int64_t kBound = 21;

std::string ReadModule(const std::string& name) {
  std::stringstream text;
  text << std::ifstream("tools/testing/symbolic/modules/" + name + ".mlir").rdbuf();
  return text.str();
}

class ExportedModule : public testing::TestWithParam<const char*> {};

TEST_P(ExportedModule, GivesTheSpecialisedResultAtEveryLength) {
  std::vector<InputSizes> runs;
  for (int64_t n = kLeast; n <= kBound; ++n) runs.push_back({{2, n, 4}});
  const std::optional<std::string> fault = FindBoundingFault(
      ReadModule(GetParam()), {{0, 1, kBound}}, runs, {.absolute = 1e-4, .relative = 1e-4});
  EXPECT_EQ(fault, std::nullopt);
}

TEST_P(ExportedModule, SurvivesAllocationFailures) {
  const std::string text = ReadModule(GetParam());
  HeapArena parsed;
  const Module& symbolic = **ParseModule(text, parsed);
  const auto attempt = [&](Arena& arena) -> Status {
    PICOHLO_ASSIGN_OR_RETURN(Module* const module, CloneModule(symbolic, arena));
    return BoundShapes(*module, {{0, 1, kBound}});
  };
  EXPECT_EQ(SweepAllocations(attempt), std::nullopt);
}

INSTANTIATE_TEST_SUITE_P(Jax, ExportedModule,
                         testing::Values("attention", "branches", "convolution_gradient",
                                         "convolutions", "cumulative", "indexed_updates",
                                         "kernel_regression", "moments", "noise",
                                         "order_statistics", "pooling_gradient", "rearrangements",
                                         "recurrence", "slices"),
                         [](const auto& module) { return std::string(module.param); });

TEST(SymbolicPrograms, GiveTheSpecialisedResultAtEverySize) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const std::optional<std::string> fault = CheckSymbolicProgram(seed);
    ASSERT_FALSE(fault.has_value()) << "program " << seed << ": " << *fault;
  }
}

}  // namespace
}  // namespace picohlo::test
