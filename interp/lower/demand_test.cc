// Kernels that stop short of what a mask hides still give all that shows.
#include <algorithm>
#include <string>
#include <vector>

#include "interp/lower/compiled.h"
#include "tools/testing/engines.h"

namespace picohlo::test {
namespace {

// `body` defines `y` of this shape, which is masked along `dim` at a size made from the seed.
std::string Masked(const std::string& body, const std::string& dims, int dim, int bound) {
  return "sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = add(a, b) }\n"
         "ENTRY main {\n given = s32[] parameter(0)\n"
         " step = s32[] constant(" +
         std::to_string(bound / 3) +
         ")\n"
         " positive = abs(given)\n size = multiply(positive, step)\n zero = f32[] constant(0)\n" +
         body + "\n at = s32[" + dims + "] iota(), iota_dimension=" + std::to_string(dim) +
         "\n sizes = s32[" + dims +
         "] broadcast(size), dimensions={}\n"
         " mask = compare(at, sizes), direction=LT\n"
         " zeros = f32[" +
         dims +
         "] broadcast(zero), dimensions={}\n"
         " shown = select(mask, y, zeros)\n";
}

constexpr char kLayers[] = R"(
  x = f32[50,40] parameter(1)
  w = f32[40,40] parameter(2)
  h = f32[50,40] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  total = f32[50] reduce(h, zero), dimensions={1}, to_apply=sum
  totals = f32[50,40] broadcast(total), dimensions={0}
  centred = subtract(h, totals)
  y = f32[50,40] dot(centred, w), lhs_contracting_dims={1}, rhs_contracting_dims={1})";

void ExpectRightAtSeveralSizes(const std::string& hlo) {
  for (uint64_t seed = 1; seed <= 6; ++seed) ExpectEnginesAgree(hlo, {.seed = seed});
}

TEST(DemandTest, RowsOfLayers) {
  ExpectRightAtSeveralSizes(Masked(kLayers, "50,40", 0, 50) + "}");
  ExpectRightAtSeveralSizes(Masked(kLayers, "50,40", 1, 40) + "}");
}

TEST(DemandTest, OtherUsersGetWhatTheyNeed) {
  for (const char* other : {"slice(y), slice={[20:30], [0:40]}", "reverse(h), dimensions={0}",
                            "reduce(centred, zero), dimensions={0}, to_apply=sum"}) {
    ExpectRightAtSeveralSizes(Masked(kLayers, "50,40", 0, 50) + " other = " + other +
                              "\n ROOT r = tuple(shown, other) }");
  }
}

TEST(DemandTest, BatchesOfDotsAndConvolutions) {
  for (const int dim : {0, 1, 2}) {
    ExpectRightAtSeveralSizes(Masked(R"(
      x = f32[6,24,20] parameter(1)
      y = f32[6,24,24] dot(x, x), lhs_batch_dims={0}, rhs_batch_dims={0},
          lhs_contracting_dims={2}, rhs_contracting_dims={2})",
                                     "6,24,24", dim, dim == 0 ? 6 : 24) +
                              "}");
    ExpectRightAtSeveralSizes(Masked(R"(
      x = f32[6,6,6,3] parameter(1)
      k = f32[3,3,3,16] parameter(2)
      y = f32[6,6,6,16] convolution(x, k), window={size=3x3 pad=1_1x1_1},
          dim_labels=b01f_01io->b01f)",
                                     "6,6,6,16", dim, 6) +
                              "}");
  }
}

TEST(DemandTest, HiddenRowsAreNotWritten) {
  const Compiled program(Masked(kLayers, "50,40", 0, 50) + "}");
  const std::vector<float> x(2000, 1);
  std::vector<float> out(2000);
  const auto bytes_written = [&](int32_t given) {
    std::vector<std::byte> workspace(program->workspace_bytes(), std::byte{0x5a});
    EXPECT_TRUE(program
                    ->Run({{&given, 4}, {x.data(), 8000}, {x.data(), 6400}}, {{out.data(), 8000}},
                          workspace)
                    .ok());
    return std::ssize(workspace) - std::count(workspace.begin(), workspace.end(), std::byte{0x5a});
  };
  EXPECT_LT(bytes_written(1) + 3000, bytes_written(4));
}

}  // namespace
}  // namespace picohlo::test
