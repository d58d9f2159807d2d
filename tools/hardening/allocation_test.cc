// Each pass has a sweep of its own beside its tests. These are of whole paths through the facade.
#include "gtest/gtest.h"
#include "hlo/text/parser.h"
#include "picohlo.hpp"
#include "tools/testing/allocation_sweep.h"

namespace picohlo {
namespace {

TEST(AllocationTest, AnyMayFailBetweenStableHloAndAProgram) {
  constexpr char kText[] = R"(func.func @main(%x: tensor<2x3xf32>) -> tensor<2xf32> {
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %t = stablehlo.tanh %x : tensor<2x3xf32>
    %r = stablehlo.reduce(%t init: %zero) applies stablehlo.add across dimensions = [1]
        : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
    return %r : tensor<2xf32>
  })";
  const auto compile = [&](Arena& arena) {
    std::byte bytes[1 << 14];
    Arena persistent(bytes);
    const Status status = Compile(kText, {}, arena, persistent).status();
    return Status(status.code(), "compiling failed");
  };
  EXPECT_EQ(test::SweepAllocations(compile, 1 << 18).value_or(""), "");
}

TEST(AllocationTest, AnyMayFailWhilePartitioning) {
  constexpr char kText[] = R"(
    max { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = maximum(a, b) }
    ENTRY main {
      x = f32[7,6] parameter(0), sharding={devices=[2,2]<=[4]}
      w = f32[6,8] parameter(1), sharding={devices=[4,1]3,1,2,0}
      low = f32[] constant(-inf)
      d = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      p = reduce-window(d, low), window={size=3x1 pad=1_1x0_0}, to_apply=max
      r = f32[7,2,4] reshape(p), sharding={devices=[1,1,4]<=[4]}
      ROOT m = reduce(r, low), dimensions={2}, to_apply=max, sharding={maximal device=1}
    })";
  const auto compile = [&](Arena& arena) -> Status {
    PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(kText, arena));
    PICOHLO_RETURN_IF_ERROR(Partition(*module, 4).status());
    std::byte bytes[1 << 17];
    Arena persistent(bytes);
    const Status status = Compile(*module, {.partition = 1}, persistent).status();
    return {status.code(), "compiling failed"};
  };
  EXPECT_EQ(test::SweepAllocations(compile, 1 << 20).value_or(""), "");
}

}  // namespace
}  // namespace picohlo
