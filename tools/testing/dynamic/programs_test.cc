#include "tools/testing/dynamic/programs.h"

#include "gtest/gtest.h"
#include "tools/testing/engines.h"

namespace picohlo::test {
namespace {

TEST(DynamicPrograms, AgreeOnBothEngines) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const std::optional<std::string> fault = CheckDynamicProgram(seed);
    ASSERT_FALSE(fault.has_value()) << "program " << seed << ": " << *fault;
  }
}

TEST(DynamicPrograms, KeepADimensionOfBoundOneApartFromAStaticOne) {
  ExpectEnginesAgree(R"(ENTRY main {
    x = f32[<=3,<=1] parameter(0)
    ROOT y = f32[<=3,1,<=1] reshape(x)
  })",
                     {.sizes = {2, 0}});
}

TEST(DynamicPrograms, SurviveAllocationFailures) {
  ExpectSurvivesAllocationFailures(R"(ENTRY main {
    x = f32[<=4,2] parameter(0)
    flat = f32[<=8] reshape(x)
    ROOT y = f32[<=8] reverse(flat), dimensions={0}
  })",
                                   {.arena_bytes = size_t{2} << 20, .sizes = {3}});
}

}  // namespace
}  // namespace picohlo::test
