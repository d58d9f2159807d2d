// Prints the worst error of each f32 function, or of those named. A stride of 1 tries every f32.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "tools/accuracy/accuracy.h"

int main(int argc, char** argv) {
  const int64_t stride = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 0;
  if (stride < 1 || stride > UINT32_MAX) {
    std::fputs("usage: accuracy_sweep STRIDE [OPCODE...]\n", stderr);
    return 2;
  }
  int status = 0;
  for (const picohlo::math::MeasuredFunction& function : picohlo::math::MeasuredFunctions()) {
    const char* name = Info(function.opcode).name;
    if (argc > 2 && std::count(argv + 2, argv + argc, std::string_view(name)) == 0) continue;
    const picohlo::math::WorstError worst = Sweep(function, static_cast<uint32_t>(stride));
    std::printf("%-22s %.3f ULP (bound %.2f) at %.9g, %.9g\n", name, worst.ulps, function.max_ulps,
                worst.a, worst.b);
    std::fflush(stdout);
    if (worst.ulps > function.max_ulps) status = 1;
  }
  return status;
}
