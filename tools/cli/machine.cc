#include "tools/cli/machine.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "interp/kernels/simd/isa.h"
#include "tools/cli/support/stopwatch.h"

namespace picohlo::cli {
namespace {

using Floats4 [[gnu::vector_size(16)]] = float;
using Floats8 [[gnu::vector_size(32)]] = float;

// The fastest of several tries, in nanoseconds: other work can only slow one down.
template <typename Task>
double BestTime(int tries, ParallelFor threads, int thread_count, Task task) {
  const auto call = [](void* erased, int index) { (*static_cast<Task*>(erased))(index); };
  std::vector<double> times;
  for (int i = 0; i < tries; ++i) {
    const Stopwatch watch;
    threads.run(threads.context, thread_count, call, &task);
    times.push_back(watch.ElapsedMicroseconds() * 1e3);
  }
  return std::ranges::min(times);
}

// Runs enough independent chains to hide the latency, and gives the number of operations. This
// file is compiled with -ffp-contract=fast, which fuses each multiply and add.
template <typename Floats, int Chains>
[[gnu::always_inline]] inline double MultiplyAdd() {
  constexpr int kRounds = 200'000;
  volatile float opaque = 0.5F;
  const Floats factor = Floats{} + opaque;
  Floats sums[Chains];
  for (Floats& sum : sums) sum = Floats{} + opaque;
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 32
    for (int i = 0; i < Chains; ++i) sums[i] = sums[i] * factor + factor;
  }
  constexpr int kLanes = sizeof(Floats) / sizeof(float);
  for (const Floats& sum : sums) {
    for (int lane = 0; lane < kLanes; ++lane) opaque = sum[lane];
  }
  return 2.0 * kRounds * Chains * kLanes;
}

#if defined(__x86_64__)
[[gnu::target("avx2,fma")]] double MultiplyAddAvx2() { return MultiplyAdd<Floats8, 12>(); }
double MultiplyAddBest() {
  return BestIsa() == Isa::kAvx2 ? MultiplyAddAvx2() : MultiplyAdd<Floats4, 12>();
}
#else
double MultiplyAddBest() { return MultiplyAdd<Floats4, 24>(); }
#endif

}  // namespace

double MeasurePeakGflops(ParallelFor threads, int thread_count) {
  const double operations = MultiplyAddBest() * thread_count;
  return operations / BestTime(50, threads, thread_count, [](int) { MultiplyAddBest(); });
}

double MeasureMemoryBandwidth(ParallelFor threads, int thread_count) {
  const size_t share = (size_t{128} << 20) / thread_count;
  std::vector<char> from(share * thread_count, 1);
  std::vector<char> to(from.size());
  const auto copy = [&](int i) { std::memcpy(&to[i * share], &from[i * share], share); };
  return 2.0 * static_cast<double>(from.size()) / BestTime(5, threads, thread_count, copy);
}

}  // namespace picohlo::cli
