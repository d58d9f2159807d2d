#include "tools/cli/summary.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

namespace picohlo::cli {
namespace {

class SummaryTest : public testing::Test {
 protected:
  Literal Array(ElementType type, Dims dims, const void* elements) {
    return {*Shape::Array(arena_, type, dims), elements};
  }
  std::string Floats(Dims dims, List<float> values) {
    return Summary(Array(ElementType::kF32, dims, values.data()));
  }

  std::vector<std::byte> memory_ = std::vector<std::byte>(4096);
  Arena arena_{memory_};
};

TEST_F(SummaryTest, LinesUpDecimalPoints) {
  EXPECT_EQ(Floats({2, 2}, {0.1F, -20, 3.25F, NAN}), "[[  0.1  -20.  ]\n [  3.25    nan]]");
}

TEST_F(SummaryTest, UsesExponentsForAWideRange) {
  EXPECT_EQ(Floats({3}, {1e-5F, 2.5F, -INFINITY}), "[1.0e-05 2.5e+00    -inf]");
}

TEST_F(SummaryTest, PrintsScalarsAndEmptyArrays) {
  EXPECT_EQ(Floats({}, {1.5F}), "1.5");
  EXPECT_EQ(Floats({2, 0}, {}), "[]");
}

TEST_F(SummaryTest, PrintsEachKindOfElement) {
  EXPECT_EQ(Summary(Array(ElementType::kPred, {2}, "\1\0")), "[ True False]");
  EXPECT_EQ(Summary(Array(ElementType::kS4, {2}, "\x0f\x07")), "[-1  7]");
  const uint64_t highest = UINT64_MAX;
  EXPECT_EQ(Summary(Array(ElementType::kU64, {1}, &highest)), "[18446744073709551615]");
  const uint16_t tenth = 0x3dcd;
  EXPECT_EQ(Summary(Array(ElementType::kBf16, {1}, &tenth)), "[0.1]");
  const float complex[] = {1, -2.5F, 3, 4};
  EXPECT_EQ(Summary(Array(ElementType::kC64, {2}, complex)), "[1.-2.5j 3.+4.j ]");
}

TEST_F(SummaryTest, ShowsOnlyTheEdgesOfALargeArray) {
  std::vector<int32_t> numbers(2 * 700);
  std::iota(numbers.begin(), numbers.end(), 0);
  EXPECT_EQ(Summary(Array(ElementType::kS32, {2, 1, 700}, numbers.data())),
            "[[[   0    1    2 ...  697  698  699]]\n\n [[ 700  701  702 ... 1397 1398 1399]]]");
}

TEST_F(SummaryTest, WrapsLongRows) {
  const std::vector<int32_t> numbers(8, 123456789);
  EXPECT_EQ(Summary(Array(ElementType::kS32, {8}, numbers.data())),
            "[123456789 123456789 123456789 123456789 123456789 123456789 123456789\n 123456789]");
}

TEST_F(SummaryTest, BriefTellsWhatItLeavesOut) {
  const float values[] = {1, 2, 3, 4, 5, 6, NAN, -7.5F};
  EXPECT_EQ(Brief(Array(ElementType::kF32, {2, 4}, values)),
            "f32[2,4] [1. 2. 3. 4. 5. 6. ...] min -7.5 max 6. with 1 nan");
}

}  // namespace
}  // namespace picohlo::cli
