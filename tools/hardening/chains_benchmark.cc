// Prints how time and memory grow from a chain of 10,000 instructions to one of 100,000, for the
// kinds of chain that are named, or for all. It shows the round with the median ratio.
#include <algorithm>
#include <cstdio>

#include "tools/hardening/chains.h"

namespace picohlo::hardening {
namespace {

constexpr int kRounds = 7;

struct Round {
  double ratio() const { return longer.seconds / shorter.seconds; }

  ChainCost shorter;
  ChainCost longer;
};

// Ten short chains around one long one, so that a busy spell of the machine slows both alike.
Round MeasureRound(const ChainKind& kind) {
  Round round;
  double total = 0;
  for (int i = 0; i < 10; ++i) {
    if (i == 5) round.longer = MeasureChain(kind, 100'000);
    round.shorter = MeasureChain(kind, 10'000);
    total += round.shorter.seconds;
  }
  round.shorter.seconds = total / 10;
  return round;
}

bool Compare(const ChainKind& kind) {
  Round rounds[kRounds];
  for (Round& round : rounds) round = MeasureRound(kind);
  std::sort(rounds, rounds + kRounds,
            [](const Round& a, const Round& b) { return a.ratio() < b.ratio(); });
  const auto& [shorter, longer] = rounds[kRounds / 2];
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
