// Prints how time and memory grow from a chain of 10,000 instructions to one of 100,000, for the
// kinds of chain that are named, or for all. Times are the best of three.
#include <algorithm>
#include <cstdio>

#include "tools/hardening/chains.h"

namespace picohlo::hardening {
namespace {

ChainCost Best(const ChainKind& kind, int instruction_count) {
  ChainCost best = MeasureChain(kind, instruction_count);
  for (int i = 1; i < 3; ++i) {
    best.seconds = std::min(best.seconds, MeasureChain(kind, instruction_count).seconds);
  }
  return best;
}

bool Compare(const ChainKind& kind) {
  const ChainCost shorter = Best(kind, 10'000);
  const ChainCost longer = Best(kind, 100'000);
  const auto megabytes = [](const ChainCost& cost) {
    return 1e-6 * static_cast<double>(cost.bytes);
  };
  std::printf("%-12s %6.1f ms %7.1f ms %5.1fx %6.1f MB %6.1f MB %5.1fx %s\n", kind.name.c_str(),
              1e3 * shorter.seconds, 1e3 * longer.seconds, longer.seconds / shorter.seconds,
              megabytes(shorter), megabytes(longer), megabytes(longer) / megabytes(shorter),
              longer.fault.c_str());
  std::fflush(stdout);
  return longer.fault.empty();
}

}  // namespace
}  // namespace picohlo::hardening

int main(int argc, char** argv) {
  bool ok = true;
  for (const auto& kind : picohlo::hardening::ChainKinds()) {
    if (argc > 1 && std::find(argv + 1, argv + argc, kind.name) == argv + argc) continue;
    ok = picohlo::hardening::Compare(kind) && ok;
  }
  return ok ? 0 : 1;
}
