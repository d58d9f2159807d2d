#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/types/element.h"
#include "interp/kernels/random/generators.h"
#include "tools/testing/compiled.h"
#include "tools/testing/engines.h"

namespace picohlo::test {
namespace {

constexpr uint64_t kKey = 0x123456789abcdef0;
constexpr int kDraws = 20000;

// The answers are those of jax.lax.rng_bit_generator. The counter wraps on the way.
void ExpectBits(decltype(&PhiloxBits) generate, uint64_t counter, std::array<uint32_t, 4> samples) {
  uint64_t state[2] = {kKey, UINT64_MAX - 1};
  uint32_t bits[45];
  generate(state, 2, ElementType::kU32, {3, 5, 3}, state, bits);
  EXPECT_EQ(state[0], kKey);
  EXPECT_EQ(state[1], counter);
  EXPECT_EQ((std::array{bits[0], bits[1], bits[3], bits[44]}), samples);
}

TEST(BitGeneratorTest, GivesTheBitsOfXla) {
  ExpectBits(ThreeFryBits, 25, {1010520186, 2754706343, 1888741164, 3143413262});
  ExpectBits(PhiloxBits, 10, {3151517439, 3080049825, 2972309415, 2724588516});
}

TEST(RngTest, DrawsIntegersEvenlyFromTheirRange) {
  const int8_t bounds[] = {-2, 3};
  std::vector<int8_t> values(kDraws);
  RngUniform({1, 0}, ElementType::kS8, bounds, bounds + 1, kDraws, values.data());
  EXPECT_EQ(*std::min_element(values.begin(), values.end()), -2);
  EXPECT_EQ(*std::max_element(values.begin(), values.end()), 2);
  for (int value = -2; value < 3; ++value) {
    EXPECT_NEAR(static_cast<double>(std::count(values.begin(), values.end(), value)) / kDraws, 0.2,
                0.01);
  }
}

TEST(RngTest, NeverRoundsUpToTheUpperBound) {
  constexpr ElementType kType = ElementType::kF8E5M2;
  const uint8_t bounds[] = {static_cast<uint8_t>(EncodeFloat(kType, 1)),
                            static_cast<uint8_t>(EncodeFloat(kType, 2))};
  std::vector<uint8_t> codes(1000);
  RngUniform({1, 0}, kType, bounds, bounds + 1, 1000, codes.data());
  EXPECT_EQ(*std::min_element(codes.begin(), codes.end()), bounds[0]);
  EXPECT_EQ(*std::max_element(codes.begin(), codes.end()), bounds[1] - 1);
}

TEST(RngTest, DrawsFromTheNormalDistribution) {
  const double mean = 3;
  const double deviation = 2;
  std::vector<double> values(kDraws);
  RngNormal({1, 0}, ElementType::kF64, &mean, &deviation, kDraws, values.data());
  for (const double z : {-2.0, -1.0, 0.0, 0.5, 2.0}) {
    const auto below = std::count_if(values.begin(), values.end(),
                                     [&](double x) { return x < mean + z * deviation; });
    EXPECT_NEAR(static_cast<double>(below) / kDraws, std::erfc(-z / std::sqrt(2)) / 2, 0.01);
  }
}

TEST(RngTest, DependsOnTheSeedAndTheCall) {
  const auto draw = [](RngStream stream) {
    const uint64_t bounds[] = {0, UINT64_MAX};
    uint64_t value = 0;
    RngUniform(stream, ElementType::kU64, bounds, bounds + 1, 1, &value);
    return value;
  };
  EXPECT_EQ(draw({1, 2}), draw({1, 2}));
  EXPECT_NE(draw({1, 2}), draw({2, 2}));
  EXPECT_NE(draw({1, 2}), draw({1, 3}));
}

TEST(RandomKernelsTest, AgreeWithTheReference) {
  constexpr char kHlo[] = R"(ENTRY main {
    short = u64[2] parameter(0)
    long = u64[3] parameter(1)
    low = f32[] constant(-1)
    high = f32[] constant(5)
    a = (u64[2], u8[3,5]) rng-bit-generator(short), algorithm=rng_three_fry
    b = (u64[3], u64[7]) rng-bit-generator(long), algorithm=rng_philox
    c = (u64[2], u32[0]) rng-bit-generator(short), algorithm=rng_default
    empty = f32[0] rng(low, high), distribution=rng_uniform
    unused = f32[2] rng(low, high), distribution=rng_uniform
    d = f32[9] rng(low, high), distribution=rng_uniform
    e = f32[9] rng(low, high), distribution=rng_normal
    ROOT all = ((u64[2], u8[3,5]), (u64[3], u64[7]), (u64[2], u32[0]), f32[9], f32[9]) tuple(a, b, c, d, e)
  })";
  ExpectEnginesAgree(kHlo, {.values = Values::kAwkward});
  ExpectSurvivesAllocationFailures(kHlo);
}

// The state in the inner loop must outlast that loop, and the arrays of the outer one.
constexpr char kNestedStates[] = R"(
  few { t = (s32[], u64[2]) parameter(0)  i = get-tuple-element(t), index=0
        n = s32[] constant(3)  ROOT more = compare(i, n), direction=LT }
  inner { t = (s32[], u64[2]) parameter(0)  i = get-tuple-element(t), index=0
          one = s32[] constant(1)  j = add(i, one)
          state = rng-get-and-update-state(), delta=10  ROOT r = tuple(j, state) }
  outer { t = (s32[], u64[2]) parameter(0)  i = get-tuple-element(t), index=0
          before = get-tuple-element(t), index=1  one = s32[] constant(1)  j = add(i, one)
          start = tuple(one, before)  end = while(start), condition=few, body=inner
          last = get-tuple-element(end), index=1  sum = add(before, last)  ROOT r = tuple(j, sum) }
  ENTRY main { start = (s32[], u64[2]) constant((0, {0, 0}))
               end = while(start), condition=few, body=outer
               ROOT sum = get-tuple-element(end), index=1 })";

TEST(RngStateTest, StartsFromTheSeedOnEachRunAndLastsThroughLoops) {
  const Compiled program(kNestedStates);
  std::vector<std::byte> workspace(program->workspace_bytes());
  for (const uint64_t seed : {0, 0, 5}) {
    std::array<uint64_t, 2> sum = {};
    ASSERT_TRUE(program->Run({}, {{sum.data(), sizeof(sum)}}, workspace, {.rng_seed = seed}).ok());
    EXPECT_EQ(sum, (std::array<uint64_t, 2>{3 * 0x7012395 + 10 + 30 + 50, 3 * seed}));
  }
  ExpectEnginesAgree(kNestedStates);
  ExpectSurvivesAllocationFailures(kNestedStates);
}

}  // namespace
}  // namespace picohlo::test
