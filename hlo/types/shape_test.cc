#include "hlo/types/shape.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/types/literal.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

using enum ElementType;

std::string Spelled(Shape shape) {
  char buffer[100];
  TextWriter out(buffer, sizeof(buffer));
  return std::string((out << shape).text());
}

class ShapeTest : public testing::Test {
 protected:
  Shape Array(Dims dims, DimMask dynamic = 0) { return *Shape::Array(arena_, kF32, dims, dynamic); }
  Shape Tuple(List<Shape> elements) { return *Shape::Tuple(arena_, elements); }

  test::HeapArena arena_;
};

TEST_F(ShapeTest, TellsStaticBoundedUnboundedAndUnrankedApart) {
  const Shape bounded = Array({8, 3}, 1);
  const Shape unbounded = Array({2, kUnbounded});
  EXPECT_EQ(Spelled(Tuple({bounded, unbounded, Shape::Unranked(kS8), Shape::Token(), Tuple({})})),
            "(f32[<=8,3], f32[2,?], s8[*], token[], ())");
  EXPECT_EQ(bounded.byte_size(), 96);
  EXPECT_TRUE(bounded.WithDynamicDims(0).is_static());
  EXPECT_TRUE(unbounded.is_dynamic_dim(1));
  EXPECT_FALSE(Tuple({Tuple({bounded})}).is_static());
  EXPECT_TRUE(Tuple({Tuple({bounded})}).is_bounded());
  EXPECT_FALSE(Tuple({bounded, unbounded}).is_bounded());
  EXPECT_FALSE(Shape::Unranked(kS8).is_bounded());
  EXPECT_FALSE(Shape::Unranked(kS8).is_scalar());
}

TEST_F(ShapeTest, ComparesAndHashesByValue) {
  const Shape shape = Tuple({Array({8}, 1)});
  EXPECT_TRUE(shape == Tuple({Array({8}, 1)}));
  EXPECT_EQ(Hash(shape), Hash(Tuple({Array({8}, 1)})));
  EXPECT_NE(Hash(shape), Hash(Tuple({Array({9}, 1)})));
  EXPECT_FALSE(shape == Tuple({Array({8})}));
  EXPECT_TRUE(SameBounds(shape, Tuple({Array({8})})));
  EXPECT_FALSE(SameBounds(shape, Tuple({Array({8}).WithType(kS32)})));
  EXPECT_FALSE(SameBounds(Shape::Scalar(kF32), Shape::Unranked(kF32)));
}

TEST_F(ShapeTest, NumbersLeavesDepthFirst) {
  const Shape shape = Tuple({Tuple({Array({1}), Shape::Token()}), Tuple({}), Array({2})});
  EXPECT_EQ(shape.leaf_count(), 3);
  EXPECT_EQ(shape.leaf_offset(1), 2);
  EXPECT_EQ(shape.leaf_offset(2), 2);
  std::string leaves;
  shape.ForEachLeaf([&](Shape leaf) { leaves += Spelled(leaf); });
  EXPECT_EQ(leaves, "f32[1]token[]f32[2]");
}

TEST_F(ShapeTest, ACopyOutlivesItsSource) {
  Shape copy;
  {
    TempArena temp(arena_);
    copy = *Shape::Tuple(temp, {*Shape::Array(temp, kF32, {5}, 1)})->CopyTo(arena_);
  }
  TempArena(arena_).NewArray<char>(1000, 'x');
  EXPECT_EQ(Spelled(copy), "(f32[<=5])");
}

TEST_F(ShapeTest, ArrayLimitsHoldOnBothSides) {
  EXPECT_TRUE(Array(DimVector::Filled(kMaxRank, 1)).valid());
  EXPECT_FALSE(Array(DimVector::Filled(kMaxRank + 1, 1)).valid());
  EXPECT_TRUE(Array({kMaxElements / 2, 2}).valid());
  EXPECT_FALSE(Array({kMaxElements + 1}).valid());
  EXPECT_FALSE(Array({0, kMaxElements, 2}).valid());
  EXPECT_FALSE(Array({4, int64_t{1} << 62}).valid());
  EXPECT_FALSE(Array({-2}).valid());
  EXPECT_FALSE(Shape::Array(arena_, kToken, {1}).ok());
}

TEST_F(ShapeTest, TupleLimitsHoldOnBothSides) {
  Shape deepest = Array({});
  for (int i = 0; i < kMaxTupleDepth; ++i) deepest = Tuple({deepest});
  EXPECT_TRUE(deepest.valid());
  EXPECT_FALSE(Tuple({deepest}).valid());
  const Shape wide = Tuple(std::vector<Shape>(kMaxTupleNodes - 1, Array({})));
  EXPECT_TRUE(Tuple({wide}).valid());
  EXPECT_FALSE(Tuple({wide, Array({})}).valid());
  EXPECT_FALSE(Tuple({Shape()}).valid());
}

TEST_F(ShapeTest, LiteralsCompareByBits) {
  const float zeros[] = {0, 0, 0, -0.0F};
  const Literal first(Array({2}), zeros);
  const Literal second(Array({2}), zeros + 1);
  const Literal signs(Array({2}), zeros + 2);
  EXPECT_TRUE(first == second);
  EXPECT_FALSE(first == signs);
  EXPECT_FALSE(first == Literal(Array({1, 2}), zeros));
  EXPECT_TRUE(first.IsSplat());
  EXPECT_FALSE(signs.IsSplat());
  EXPECT_FALSE(Literal(Array({0}), nullptr).IsSplat());
  const Literal pair = *Literal::Tuple(arena_, {first, signs});
  EXPECT_EQ(Spelled(pair.shape()), "(f32[2], f32[2])");
  EXPECT_TRUE(pair == *Literal::Tuple(arena_, {second, signs}));
  EXPECT_FALSE(pair == *Literal::Tuple(arena_, {signs, first}));
}

}  // namespace
}  // namespace picohlo
