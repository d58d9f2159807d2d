#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/text/parser.h"
#include "hlo/text/tests/text_test_util.h"
#include "interp/reference/evaluator.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

struct Stored {
  ElementType type;
  std::vector<int64_t> dims;
  std::vector<int64_t> minor_to_major;
};

std::string Joined(const std::vector<int64_t>& numbers) {
  std::string text;
  for (const int64_t number : numbers) text += (text.empty() ? "" : ",") + std::to_string(number);
  return text;
}

std::string Spelled(const Stored& array) {
  return std::string(Name(array.type)) + "[" + Joined(array.dims) + "]{" +
         Joined(array.minor_to_major) + "}";
}

constexpr int kBytes = 96;

Stored RandomStored(std::mt19937& random) {
  constexpr ElementType kTypes[] = {ElementType::kU8, ElementType::kS16, ElementType::kU32,
                                    ElementType::kS32, ElementType::kU64};
  Stored array = {kTypes[random() % std::size(kTypes)], std::vector<int64_t>(1 + random() % 4, 1)};
  array.dims[random() % array.dims.size()] *= 3;
  for (int rest = kBytes / 3 / ByteWidth(array.type); rest > 1; rest /= 2) {
    array.dims[random() % array.dims.size()] *= 2;
  }
  array.minor_to_major.resize(array.dims.size());
  std::iota(array.minor_to_major.begin(), array.minor_to_major.end(), 0);
  std::shuffle(array.minor_to_major.begin(), array.minor_to_major.end(), random);
  return array;
}

// The row-major bytes of the array whose memory holds the bytes 0, 1, 2...
std::vector<uint8_t> LogicalBytes(const Stored& array) {
  const DimVector strides = RowMajorStrides(array.dims);
  const int width = ByteWidth(array.type);
  std::vector<uint8_t> bytes(kBytes);
  for (int offset = 0; offset < kBytes; ++offset) {
    int64_t position = 0;
    int64_t rest = offset / width;
    for (const int64_t dim : array.minor_to_major) {
      position += rest % array.dims[dim] * strides[dim];
      rest /= array.dims[dim];
    }
    bytes[position * width + offset % width] = offset;
  }
  return bytes;
}

std::string Bitcast(const std::string& from, const std::string& to) {
  return "x = " + from + " parameter(0) y = " + to + " bitcast(x)";
}

TEST(BitcastTest, KeepsTheBytesInMemoryWhateverTheLayoutsAndTypes) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Stored from = RandomStored(random);
    const Stored to = RandomStored(random);
    const std::string text = Bitcast(Spelled(from), Spelled(to));
    test::HeapArena arena(1 << 18);
    const StatusOr<Module*> module = ParseHlo(text, arena);
    ASSERT_TRUE(module.ok()) << text << ": " << module.status().message();
    const std::vector<uint8_t> input = LogicalBytes(from);
    const Literal argument((*module)->entry()->parameter(0)->shape(), input.data());
    const StatusOr<Literal> result = EvaluateModule(**module, {argument}, arena);
    ASSERT_TRUE(result.ok()) << text << ": " << result.status().message();
    ASSERT_TRUE(result->type() == to.type && result->shape().dims() == Dims(to.dims)) << text;
    EXPECT_EQ(std::memcmp(result->data(), LogicalBytes(to).data(), kBytes), 0) << text;
  }
}

TEST(BitcastTest, MakesOnlyTheOpsThatItNeeds) {
  EXPECT_TRUE(Gives(Bitcast("f32[2,3]{1,0}", "f32[3,2]{0,1}"), "y = f32[3,2] transpose(x)"));
  EXPECT_TRUE(Gives(Bitcast("f32[2,3]", "f32[6]"), "y = f32[6] reshape(x)"));
  EXPECT_TRUE(Gives(Bitcast("f32[2,3]", "s32[2,3]"), "y = s32[2,3] bitcast-convert(x)"));
  EXPECT_TRUE(Gives(Bitcast("f32[2,3]{0,1}", "f32[2,3]{0,1}"), "y = f32[2,3] copy(x)"));
}

TEST(BitcastTest, IgnoresTilesOnlyWhereTheyCancel) {
  EXPECT_TRUE(Gives(Bitcast("f32[16,256]{1,0:T(8,128)}", "f32[2,8,256]{2,1,0:T(8,128)S(1)}"),
                    "reshape(x)"));
  EXPECT_TRUE(Gives(Bitcast("s32[]{:T(128)}", "s32[1]{0:T(128)}"), "reshape(x)"));
  EXPECT_TRUE(
      Gives(Bitcast("f32[8,256]{1,0:T(8,128)}", "f32[2,8,128]{2,1,0:T(8,128)}"), "UNIMPLEMENTED"));
  EXPECT_TRUE(Gives(Bitcast("f32[8,256]{1,0:T(8,128)}", "f32[8,256]"), "UNIMPLEMENTED"));
}

TEST(BitcastTest, RefusesOtherSizesAndDynamicShapes) {
  EXPECT_TRUE(Gives(Bitcast("f32[2]", "f32[3]"), "f32[2] has 8 bytes, but f32[3] has 12"));
  EXPECT_TRUE(Gives(Bitcast("f32[<=2,3]", "f32[<=6]"), "UNIMPLEMENTED"));
  EXPECT_TRUE(Gives(Bitcast("s4[2]", "s8[]"), "UNIMPLEMENTED"));
}

}  // namespace
}  // namespace picohlo
