// A model may write `fused-contraction` and `layer-group` itself, and skip the pass that inlines
// them.
#include <cstddef>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/text/parser.h"
#include "interp/kernels/families.h"
#include "interp/lower/lower.h"
#include "interp/runtime/program.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

using Floats = std::vector<float>;

struct Outcome {
  Floats result;
  int steps = 0;
};

// The module takes and gives four floats.
Outcome LowerAndRun(const std::string& computations) {
  HeapArena arena;
  const std::string text = "HloModule m\n" + computations;
  const StatusOr<Module*> module = ParseHlo(text, arena);
  EXPECT_TRUE(module.ok()) << module.status().message();
  if (!module.ok()) return {};
  const StatusOr<const Program*> program =
      Lower(**module, {&kF32Kernels, &kImageKernels, &kF32ProductsKernels},
            {.threads = 2, .describe_steps = true}, arena);
  EXPECT_TRUE(program.ok()) << program.status().message();
  if (!program.ok()) return {};
  const float x[] = {1, 2, 3, 4};
  Outcome outcome = {Floats(4), (*program)->step_infos().size()};
  std::vector<std::byte> workspace((*program)->workspace_bytes());
  EXPECT_TRUE(
      (*program)->Run({{x, sizeof(x)}}, {{outcome.result.data(), sizeof(x)}}, workspace).ok());
  return outcome;
}

// Its computation starts with the square of a matrix, which is {7, 10, 15, 22} for the input.
std::string FusedSquare(const std::string& rest, const std::string& entry) {
  return R"(body {
    a = f32[2,2] parameter(0)
    b = f32[2,2] parameter(1)
    c = f32[2,2] parameter(2)
    d = f32[2,2] dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  )" + rest +
         "}\nENTRY main {\n x = f32[2,2] parameter(0)\n" + entry + "}";
}

constexpr char kOnce[] = "ROOT y = f32[2,2] fused-contraction(x, x, x), calls=body";

TEST(RaisedOpsTest, AWrittenEpilogueIsOneStep) {
  const Outcome outcome = LowerAndRun(FusedSquare("ROOT y = f32[2,2] add(d, c)", kOnce));
  EXPECT_EQ(outcome.result, (Floats{8, 12, 18, 26}));
  EXPECT_EQ(outcome.steps, 1);
}

TEST(RaisedOpsTest, AnyOtherComputationIsCalled) {
  EXPECT_EQ(LowerAndRun(FusedSquare("ROOT y = f32[2,2] subtract(d, c)", kOnce)).result,
            (Floats{6, 8, 12, 18}));
  EXPECT_EQ(LowerAndRun(FusedSquare("ROOT y = f32[2,2] minimum(d, c)", kOnce)).result,
            (Floats{1, 2, 3, 4}));
  EXPECT_EQ(
      LowerAndRun(FusedSquare("n = f32[2,2] negate(c)\nROOT y = f32[2,2] add(d, n)", kOnce)).result,
      (Floats{6, 8, 12, 18}));
  EXPECT_EQ(LowerAndRun(FusedSquare("ROOT y = f32[2,2] negate(c)", kOnce)).result,
            (Floats{-1, -2, -3, -4}));
}

TEST(RaisedOpsTest, TwoOpsMayShareAComputation) {
  EXPECT_EQ(LowerAndRun(FusedSquare("ROOT y = f32[2,2] add(d, c)", R"(
    first = f32[2,2] fused-contraction(x, x, x), calls=body
    ROOT y = f32[2,2] fused-contraction(x, x, first), calls=body)"))
                .result,
            (Floats{15, 22, 33, 48}));
}

TEST(RaisedOpsTest, ALayerGroupMayHoldAnything) {
  EXPECT_EQ(LowerAndRun(R"(
    body {
      x = f32[1,1,2,2] parameter(0)
      w = f32[1,1,2,2] constant({{{{1, 0}, {1, 1}}}})
      a = f32[1,1,2,2] convolution(x, w), window={size=1x1}, dim_labels=b01f_01io->b01f
      b = f32[1,1,2,2] convolution(a, w), window={size=1x1}, dim_labels=b01f_01io->b01f
      ROOT y = f32[1,1,2,2] subtract(b, x)
    }
    ENTRY main {
      x = f32[1,1,2,2] parameter(0)
      ROOT y = f32[1,1,2,2] layer-group(x), calls=body
    })")
                .result,
            (Floats{4, 0, 8, 0}));
}

}  // namespace
}  // namespace picohlo::test
