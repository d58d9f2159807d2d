#include "tools/testing/dynamic/programs.h"

#include "tools/testing/differential.h"
#include "tools/testing/dynamic/chain.h"
#include "tools/testing/random_check.h"

namespace picohlo::test {
namespace {

using arrays::Concat;

constexpr int kMaxSteps = 6;
constexpr int64_t kMaxChainElements = 3000;
constexpr size_t kArenaBytes = size_t{8} << 20;

bool CanGoOn(const Instruction& x) {
  return x.rank() > 0 && x.shape().element_count() > 0 &&
         x.shape().element_count() <= kMaxChainElements;
}

Status Generate(Chain& c, int steps) {
  DimVector bounds;
  for (int64_t rank = c.random.Between(1, 3); rank > 0; --rank) {
    bounds.push_back(c.random.Between(1, bounds.empty() && c.random.OneIn(4) ? 100 : 8));
  }
  Instruction* x = c.Input(bounds, c.random.Between(1, (1 << bounds.size()) - 1));
  std::vector<Instruction*> results;
  for (int step = 0; step < steps && c.b.ok() && CanGoOn(*x);) {
    Instruction* next = ApplyRecipe(c, x);
    if (next == nullptr) continue;
    if (c.random.OneIn(6)) results.push_back(x);
    x = next;
    ++step;
  }
  results.push_back(x);
  return c.b.SetRoot(results.size() == 1 ? x : c.b.Tuple(results));
}

std::optional<std::string> Check(uint64_t seed, int steps) {
  HeapArena arena(kArenaBytes);
  Module& module = **Module::Create(arena, "dynamic");
  module.set_entry(*module.AddComputation("main"));
  Chain chain(module.entry(), seed);
  if (const Status status = Generate(chain, steps); !status.ok()) {
    return Concat({"generating: ", status, "\n"}) + ModuleText(module);
  }
  const std::string text = ModuleText(module);
  const std::optional<std::string> fault =
      FindDisagreement(text, {.seed = seed, .arena_bytes = kArenaBytes, .sizes = chain.sizes});
  if (!fault) return std::nullopt;
  return *fault + Concat({"\nwith the sizes ", Dims(chain.sizes), "\n"}) + text;
}

}  // namespace

std::optional<std::string> CheckDynamicProgram(uint64_t seed) {
  const int steps = 1 + static_cast<int>(seed % kMaxSteps);
  std::optional<std::string> fault = Check(seed, steps);
  for (int fewer = 0; fault && fewer < steps; ++fewer) {
    if (std::optional<std::string> shorter = Check(seed, fewer)) return shorter;
  }
  return fault;
}

}  // namespace picohlo::test
