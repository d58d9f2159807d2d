// Checks many random programs: random_programs FIRST COUNT. With COUNT 0 it prints program FIRST.
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "tools/testing/generator/generator.h"
#include "tools/testing/random_check.h"

namespace picohlo::test {
namespace {

// Made ahead, as a signal handler may do little.
std::string crash_message;

void ReportCrash(int signal) {
  [[maybe_unused]] const auto written =
      write(STDOUT_FILENO, crash_message.data(), crash_message.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

bool ParseNumber(std::string_view text, uint64_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

int Print(uint64_t seed) {
  HeapArena arena;
  const StatusOr<RandomProgram> program = GenerateProgram(seed, arena);
  std::puts(program.ok() ? ModuleText(*program->module).c_str() : program.status().message());
  return program.ok() ? 0 : 1;
}

int Sweep(uint64_t first, uint64_t count) {
  constexpr unsigned kSecondsPerProgram = 60;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) {
    std::signal(signal, ReportCrash);
  }
  uint64_t failed = 0;
  for (uint64_t seed = first; seed - first < count; ++seed) {
    crash_message = arrays::Concat({"program ", seed, ": crashed or hung\n"});
    alarm(kSecondsPerProgram);
    const std::optional<std::string> fault = CheckRandomProgram(seed);
    if (!fault) continue;
    ++failed;
    std::puts(arrays::Concat({"program ", seed, ": ", fault->c_str()}).c_str());
    std::fflush(stdout);
  }
  std::puts(arrays::Concat({count - failed, " passed, ", failed, " failed"}).c_str());
  return failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace picohlo::test

int main(int argc, char** argv) {
  using picohlo::test::ParseNumber;
  uint64_t first = 0;
  uint64_t count = 0;
  if (argc != 3 || !ParseNumber(argv[1], first) || !ParseNumber(argv[2], count)) {
    std::fputs("usage: random_programs FIRST COUNT\n", stderr);
    return 2;
  }
  return count == 0 ? picohlo::test::Print(first) : picohlo::test::Sweep(first, count);
}
