#include "interp/kernels/simd/isa.h"

#include <gtest/gtest.h>

#include "interp/kernels/simd/x86_features.h"

namespace picohlo {
namespace {

TEST(IsaTest, Avx2KernelsNeedEveryFeatureAndTheOperatingSystemsSupport) {
  constexpr uint32_t kAll = ~0U;
  EXPECT_TRUE((X86Features{kAll, kAll, kAll}.RunsAvx2Kernels()));
  for (int bit = 0; bit < 32; ++bit) {
    const uint32_t rest = ~(1U << bit);
    EXPECT_EQ((X86Features{rest, kAll, kAll}.RunsAvx2Kernels()),
              bit != 12 && bit != 27 && bit != 28 && bit != 29);
    EXPECT_EQ((X86Features{kAll, rest, kAll}.RunsAvx2Kernels()), bit != 5);
    EXPECT_EQ((X86Features{kAll, kAll, rest}.RunsAvx2Kernels()), bit != 1 && bit != 2);
  }
}

#if defined(__x86_64__) && !defined(__clang__)
TEST(IsaTest, AgreesWithTheCompilersDetection) {
  EXPECT_EQ(BestIsa() == Isa::kAvx2, __builtin_cpu_supports("avx2") &&
                                         __builtin_cpu_supports("fma") &&
                                         __builtin_cpu_supports("f16c"));
}
#endif

}  // namespace
}  // namespace picohlo
