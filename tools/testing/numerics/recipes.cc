#include "tools/testing/numerics/recipes.h"

namespace picohlo::test::numerics {
namespace {

Theme ThemeOf(uint64_t seed) {
  return static_cast<Theme>(seed / AllRecipes().size() % kThemeCount);
}

}  // namespace

const std::vector<Recipe>& AllRecipes() {
  static const std::vector<Recipe> kAll = [] {
    std::vector<Recipe> all;
    for (const auto& group :
         {ProductRecipes(), ImageRecipes(), ReductionRecipes(), LayerRecipes()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return kAll;
}

const Recipe& RecipeOf(uint64_t seed) { return AllRecipes()[seed % AllRecipes().size()]; }

Case Generate(uint64_t seed) {
  Writer writer(arrays::Random(seed).Bits(), ThemeOf(seed));
  return writer.Finish(RecipeOf(seed).write(writer));
}

std::string Describe(uint64_t seed, const Case& program) {
  return Text("seed ", seed, " (", RecipeOf(seed).name, "; ", NameOf(ThemeOf(seed)), "; ",
              program.weights, " weights bound)");
}

}  // namespace picohlo::test::numerics
