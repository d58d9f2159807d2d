// Checks the programs of many seeds: sweep FIRST COUNT [RECIPE]. A COUNT of 0 prints program FIRST,
// and RECIPE keeps only the seeds whose recipe has that text in its name.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <string>
#include <string_view>

#include "tools/testing/numerics/check.h"
#include "tools/testing/numerics/recipes.h"

namespace picohlo::test::numerics {
namespace {

struct Tally {
  int programs = 0;
  int reached = 0;
  int threaded = 0;
  int failed = 0;
  double judged = 0;
  double seconds = 0;
};

int Sweep(uint64_t first, uint64_t count, std::string_view filter) {
  std::map<const Recipe*, Tally> tallies;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const Recipe& recipe = RecipeOf(seed);
    if (std::string_view(recipe.name).find(filter) == std::string_view::npos) continue;
    const std::clock_t start = std::clock();
    const Case program = Generate(seed);
    const Outcome outcome = Check(program);
    Tally& tally = tallies[&recipe];
    ++tally.programs;
    tally.reached += outcome.paths.contains(recipe.path) ? 1 : 0;
    tally.threaded += outcome.threaded ? 1 : 0;
    tally.judged += outcome.judged;
    tally.seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    if (!outcome.fault) continue;
    std::printf("FAILED %s: %s\n", Describe(seed, program).c_str(), outcome.fault->c_str());
    // One text for each recipe is enough to read.
    if (tally.failed++ == 0) std::printf("%s\n", program.hlo.c_str());
    std::fflush(stdout);
  }
  Tally all;
  std::printf("%-30s %8s %8s %8s %8s %8s %8s\n", "recipe", "programs", "reached", "threaded",
              "failed", "judged", "CPU s");
  for (const auto& [recipe, tally] : tallies) {
    std::printf("%-30s %8d %8d %8d %8d %7.0f%% %8.1f\n", recipe->name, tally.programs,
                tally.reached, tally.threaded, tally.failed, 100 * tally.judged / tally.programs,
                tally.seconds);
    all.programs += tally.programs;
    all.failed += tally.failed;
  }
  std::printf("%d passed, %d failed\n", all.programs - all.failed, all.failed);
  return all.failed == 0 && all.programs > 0 ? 0 : 1;
}

bool ParseCount(const char* text, uint64_t& count) {
  char* end = nullptr;
  count = std::strtoull(text, &end, 10);
  return *text >= '0' && *text <= '9' && *end == '\0';
}

int Main(int argc, char** argv) {
  uint64_t first = 0;
  uint64_t count = 0;
  if (argc < 3 || argc > 4 || !ParseCount(argv[1], first) || !ParseCount(argv[2], count)) {
    std::fprintf(stderr, "usage: sweep FIRST COUNT [RECIPE]\n");
    return 2;
  }
  if (count > 0) return Sweep(first, count, argc == 4 ? argv[3] : "");
  const Case program = Generate(first);
  std::printf("// %s\n%s", Describe(first, program).c_str(), program.hlo.c_str());
  return 0;
}

}  // namespace
}  // namespace picohlo::test::numerics

int main(int argc, char** argv) { return picohlo::test::numerics::Main(argc, argv); }
