#include <algorithm>
#include <string>

#include "gtest/gtest.h"
#include "tools/testing/numerics/check.h"
#include "tools/testing/numerics/recipes.h"

namespace picohlo::test::numerics {
namespace {

using Numerics = testing::TestWithParam<size_t>;

TEST_P(Numerics, EveryThemeIsWithinBounds) {
  const Recipe& recipe = AllRecipes()[GetParam()];
  int reached = 0;
  bool threaded = false;
  double judged = 0;
  // Sizes are random, so a few more rounds may be needed to reach the path or the threads.
  const auto is_covered = [&] { return reached >= 2 && (threaded || !recipe.threaded); };
  int round = 0;
  for (; round < kThemeCount || (!is_covered() && round < 4 * kThemeCount); ++round) {
    const uint64_t seed = round * AllRecipes().size() + GetParam();
    const Case program = Generate(seed);
    const Outcome outcome = Check(program);
    if (outcome.fault) {
      ADD_FAILURE() << Describe(seed, program) << ": " << *outcome.fault << "\n" << program.hlo;
    }
    reached += outcome.paths.contains(recipe.path) ? 1 : 0;
    threaded |= outcome.threaded;
    judged += outcome.judged;
  }
  EXPECT_GE(reached, 2) << "too few programs reach " << recipe.path;
  EXPECT_TRUE(threaded || !recipe.threaded) << "no program is shared among threads";
  EXPECT_GT(judged / round, 0.5) << "most elements have no bound";
}

std::string NameOfTest(const testing::TestParamInfo<size_t>& info) {
  std::string name = AllRecipes()[info.param].name;
  std::ranges::replace(name, ' ', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Recipes, Numerics, testing::Range(size_t{0}, AllRecipes().size()),
                         NameOfTest);

}  // namespace
}  // namespace picohlo::test::numerics
