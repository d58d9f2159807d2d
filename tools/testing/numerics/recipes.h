// The kinds of program that the numerics test writes: one or more for each fast path.
#ifndef PICOHLO_TOOLS_TESTING_NUMERICS_RECIPES_H_
#define PICOHLO_TOOLS_TESTING_NUMERICS_RECIPES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "tools/testing/numerics/writer.h"

namespace picohlo::test::numerics {

struct Recipe {
  const char* name;
  // The step or the pass that its programs are sized to reach.
  const char* path;
  // Writes a program, and gives its result.
  Value (*write)(Writer&);
  // Whether its programs are also sized to be shared among threads.
  bool threaded = true;
};

// Each of these is a file of recipes/.
std::vector<Recipe> ProductRecipes();
std::vector<Recipe> ImageRecipes();
std::vector<Recipe> ReductionRecipes();
std::vector<Recipe> LayerRecipes();

const std::vector<Recipe>& AllRecipes();

// Consecutive seeds take the recipes in turn, and each round of those has the next theme.
const Recipe& RecipeOf(uint64_t seed);
Case Generate(uint64_t seed);
// Names the seed, its recipe and theme, and how many weights are bound.
std::string Describe(uint64_t seed, const Case& program);

}  // namespace picohlo::test::numerics

#endif  // PICOHLO_TOOLS_TESTING_NUMERICS_RECIPES_H_
