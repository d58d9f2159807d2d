// Checks many random programs with random shardings: sweep FIRST COUNT.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "sharding/tests/check.h"

int main(int argc, char** argv) {
  using picohlo::arrays::Concat;
  if (argc != 3) {
    std::fputs("usage: sweep FIRST COUNT\n", stderr);
    return 2;
  }
  const uint64_t first = std::strtoull(argv[1], nullptr, 10);
  const uint64_t count = std::strtoull(argv[2], nullptr, 10);
  uint64_t failed = 0;
  for (uint64_t seed = first; seed - first < count; ++seed) {
    const auto fault = picohlo::test::CheckRandomShardedProgram(seed);
    if (!fault) continue;
    ++failed;
    std::puts((Concat({"program ", seed, ": "}) + *fault).c_str());
    std::fflush(stdout);
  }
  std::puts(Concat({count - failed, " passed, ", failed, " failed"}).c_str());
  return failed == 0 ? 0 : 1;
}
