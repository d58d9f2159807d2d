#include <vector>

#include "gtest/gtest.h"
#include "hlo/base/function_ref.h"
#include "hlo/base/hash_table.h"
#include "hlo/base/list.h"
#include "hlo/base/vector.h"

namespace picohlo {
namespace {

TEST(ListTest, SlicesSearchesAndCompares) {
  const int64_t items[] = {0, 5, 7, 5};
  const Dims list = items;
  EXPECT_TRUE(list.first(2) == Dims({0, 5}));
  EXPECT_TRUE(list.from(3) == Dims({5}));
  EXPECT_FALSE(list == list.first(3));
  EXPECT_EQ(list.IndexOf(5), 1);
  EXPECT_FALSE(list.Contains(6));
}

TEST(ListTest, DimensionArithmetic) {
  EXPECT_EQ(Product({}), 1);
  EXPECT_TRUE(OtherDims(5, {3}, {0}) == Dims({1, 2, 4}));
  EXPECT_TRUE(Pick({7, 8, 9}, {2, 0}) == Dims({9, 7}));
  EXPECT_TRUE(RowMajorStrides({2, 3, 4}) == Dims({12, 4, 1}));
  EXPECT_EQ(CeilDiv(0, 4), 0);
  EXPECT_EQ(RoundUp(8, 4), 8);
  EXPECT_EQ(RoundUp(9, 4), 12);
}

TEST(InlineVectorTest, EditsInPlace) {
  InlineVector<int, 3> items = {1, 3};
  items.insert(1, 2);
  EXPECT_TRUE(items.full());
  EXPECT_TRUE(items == List<int>({1, 2, 3}));
  items.erase(0);
  EXPECT_TRUE(items == List<int>({2, 3}));
}

TEST(ListTest, TheDimensionsOfNoShapeAnswerForAnyDimension) {
  const Dims none(kNoDims, 0);
  EXPECT_EQ(none[kMaxRank], 0);
  DimVector copy = none;
  copy[kMaxRank] = 3;
  EXPECT_TRUE(copy.empty());
}

#if PICOHLO_ASSERTIONS
TEST(InlineVectorDeathTest, AssertsThatThereIsRoom) {
  InlineVector<int, 2> items = {1, 2};
  EXPECT_DEATH(items.push_back(3), "list.h:[0-9]+: assertion failed: an InlineVector has room");
  EXPECT_DEATH(items.insert(0, 3), "an InlineVector has room");
}

TEST(ListDeathTest, AssertsThatIndicesAreInRange) {
  const int items[] = {1, 2};
  const List<int> list = items;
  EXPECT_DEATH(list[2], "an index is below the size");
  EXPECT_DEATH(list[-1], "an index is below the size");
  EXPECT_DEATH(DimVector({4, 5})[2], "an index is below the size");
  EXPECT_DEATH(Dims(kNoDims, 0)[kMaxRank + 1], "an index is below the size");
  EXPECT_DEATH(list.from(3), "a part of a list lies within it");
}
#else
TEST(InlineVectorTest, StaysInBoundsWithoutAssertions) {
  InlineVector<int, 2> items = {1, 2};
  items.push_back(3);
  items.insert(0, 3);
  EXPECT_TRUE(items == List<int>({1, 2}));
}

TEST(AssertTest, DoesNotEvaluateItsConditionWhenOff) {
  int count = 0;
  PICOHLO_ASSERT(++count == 0, "it is never checked");
  EXPECT_EQ(count, 0);
}
#endif

TEST(VectorTest, GrowsFromItsOwnItemAndKeepsWhatItHasWhenFull) {
  std::byte bytes[2048];
  Arena arena(bytes);
  Vector<int> items(arena);
  items.push_back(7);
  while (items.push_back(items[0])) {
  }
  EXPECT_TRUE(arena.exhausted());
  EXPECT_GE(items.size(), 64);
  for (const int item : items) EXPECT_EQ(item, 7);
  items.truncate(2);
  items.truncate(3);
  EXPECT_EQ(items.size(), 2);
}

TEST(VectorTest, RefusesMoreThanAnIntCounts) {
  std::byte bytes[1024];
  Arena arena(bytes);
  EXPECT_FALSE(Vector<char>(arena).reserve(int64_t{1} << 32));
}

TEST(HashTableTest, FindsItemsThroughCollisionsGrowthAndExhaustion) {
  std::vector<std::byte> bytes(1 << 15);
  Arena arena(bytes);
  HashTable<int> table(arena);
  const auto find = [&](int key) {
    return table.Find(key % 50, [&](int item) { return item == key; });
  };
  EXPECT_EQ(find(0), nullptr);
  int count = 0;
  while (table.Insert(count % 50, count)) ++count;
  EXPECT_GT(count, 500);
  EXPECT_EQ(table.size(), count);
  for (int key = 0; key < count; ++key) EXPECT_NE(find(key), nullptr) << key;
  EXPECT_EQ(find(count), nullptr);
}

TEST(HashTableTest, RefusesAFloodOfEqualHashes) {
  std::vector<std::byte> bytes(1 << 20);
  Arena arena(bytes);
  HashTable<int> table(arena);
  int count = 0;
  while (table.Insert(7, count)) ++count;
  EXPECT_EQ(count, static_cast<int>(HashTable<int>::kMaxProbes));
  EXPECT_EQ(arena.status().code(), StatusCode::kResourceExhausted);
  for (int key = 0; key < count; ++key) {
    EXPECT_NE(table.Find(7, [&](int item) { return item == key; }), nullptr) << key;
  }
}

TEST(HashTableTest, TakesHashesInAnyArithmeticProgression) {
  std::vector<std::byte> bytes(1 << 20);
  for (int shift = 0; shift <= 50; ++shift) {
    Arena arena(bytes);
    HashTable<int> table(arena);
    for (uint64_t i = 0; i < 8000; ++i) table.Insert(i << shift, 0);
    EXPECT_EQ(table.size(), 8000) << shift;
  }
}

TEST(HashTableTest, TheHashSeesEachByteAndTheLength) {
  char bytes[19] = {};
  const uint64_t zeros = HashBytes(bytes, sizeof(bytes));
  EXPECT_NE(HashBytes(bytes, sizeof(bytes) - 1), zeros);
  for (char& byte : bytes) {
    byte = 1;
    EXPECT_NE(HashBytes(bytes, sizeof(bytes)), zeros);
    byte = 0;
  }
}

TEST(FunctionRefTest, CallsWhatItRefersTo) {
  int total = 1;
  const auto add = [&total](int amount) { return total += amount; };
  const FunctionRef<int(int)> reference = add;
  EXPECT_EQ(reference(2), 3);
  EXPECT_EQ(total, 3);
  EXPECT_FALSE(FunctionRef<void()>());
}

}  // namespace
}  // namespace picohlo
