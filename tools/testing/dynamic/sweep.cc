// Checks many random programs with bounded, or else symbolic, sizes: sweep FIRST COUNT [symbolic].
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <string_view>

#include "tools/testing/dynamic/programs.h"
#include "tools/testing/symbolic/programs.h"

namespace {

bool ParseNumber(std::string_view text, uint64_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

}  // namespace

int main(int argc, char** argv) {
  uint64_t first = 0;
  uint64_t count = 0;
  const bool is_symbolic = argc == 4 && argv[3] == std::string_view("symbolic");
  const auto check =
      is_symbolic ? picohlo::test::CheckSymbolicProgram : picohlo::test::CheckDynamicProgram;
  if ((argc != 3 && !is_symbolic) || !ParseNumber(argv[1], first) || !ParseNumber(argv[2], count)) {
    std::fputs("usage: sweep FIRST COUNT [symbolic]\n", stderr);
    return 2;
  }
  uint64_t failed = 0;
  for (uint64_t seed = first; seed - first < count; ++seed) {
    const std::optional<std::string> fault = check(seed);
    if (!fault) continue;
    ++failed;
    std::printf("program %" PRIu64 ": %s\n", seed, fault->c_str());
    std::fflush(stdout);
  }
  std::printf("%" PRIu64 " passed, %" PRIu64 " failed\n", count - failed, failed);
  return failed == 0 ? 0 : 1;
}
