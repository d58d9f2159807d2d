#include "hlo/sharding/sharding.h"

#include <string>

#include "gtest/gtest.h"
#include "hlo/text/parser.h"
#include "hlo/text/sharding_parser.h"
#include "hlo/text/tests/text_test_util.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

class ShardingTest : public testing::Test {
 protected:
  const Sharding& Parse(std::string_view text) { return **ParseSharding(text, arena_); }

  // As it is printed, or the error.
  std::string Canonical(std::string_view text) {
    const StatusOr<const Sharding*> sharding = ParseSharding(text, arena_);
    if (!sharding.ok()) return sharding.status().message();
    char buffer[256];
    TextWriter out(buffer, sizeof(buffer));
    return std::string((out << **sharding).text());
  }

  test::HeapArena arena_{1 << 22};
};

TEST_F(ShardingTest, CanonicalTextComesBack) {
  for (const char* text : {
           "{replicated}",
           "{manual}",
           "{unknown shard_like 3}",
           "{maximal device=1023}",
           "{devices=[1,1]<=[1]}",
           "{devices=[2,2]0,3,1,2}",
           "{devices=[3]0,2,4}",
           "{devices=[32,32]<=[1024] shard_as 0}",
           "{devices=[5,6]<=[2,3,5]T(2,1,0)}",
           "{devices=[2,1,4]<=[4,2]T(1,0) last_tile_dim_replicate}",
           "{devices=[2,2]<=[4] last_tile_dims={manual, replicated}}",
           "{devices=[2,2]1,0,3,2 last_tile_dims={manual}}",
           R"({replicated metadata={op_name="}" source_line=3}})",
           R"({manual metadata={{op_name="a"}, {op_name="b"}}})",
           R"({{maximal device=0}, {devices=[2]1,0 metadata={op_name="a"}}})",
           "{}",
       }) {
    EXPECT_EQ(Canonical(text), text);
    const auto parse = [&](Arena& arena) { return ParseSharding(text, arena).status(); };
    EXPECT_EQ(test::SweepAllocations(parse, 1 << 16), std::nullopt) << text;
  }
}

TEST_F(ShardingTest, SpellingsOfOnePlacementAreEqual) {
  const char* const cases[][2] = {
      {"{devices=[2,2]0,2,1,3}", "{devices=[2,2]<=[2,2]T(1,0)}"},
      {"{devices=[8]<=[2,1,2,2]T(1,2,3,0)}", "{devices=[8]<=[2,4]T(1,0)}"},
      {"{f32[2,3]{1,0} devices=[2,1]0,1}", "{devices=[2,1]<=[2]}"},
      {"{devices=[2,2]1,0,3,2 last_tile_dims={replicated}}",
       "{devices=[2,2]<=[4] last_tile_dim_replicate}"},
      {"{devices=[2,1]<=[2] last_tile_dim_replicate}", "{devices=[2]<=[2]}"},
      {"{devices=[1,4]<=[4] last_tile_dim_replicate}", "{replicated}"},
      {"{devices=[1,2,2]<=[4] last_tile_dims={manual, manual}}", "{manual}"},
      {"{devices=[2,2]<=[4] last_tile_dims={replicated, manual}}",
       "{devices=[2,2]<=[2,2]T(1,0) last_tile_dims={manual, replicated}}"},
      {"{devices=[2,2,2]<=[8] last_tile_dims={unreduced, replicated}}",
       "{devices=[2,4]<=[8] last_tile_dim_replicate}"},
      {"{unreduced}", "{replicated}"},
      {"{mesh['a'=2,'b'=2], [{'b', ?}, {'a'}]}", "{devices=[2,2]<=[2,2]T(1,0)}"},
      {"{mesh[a=2,b=2], device_ids=(1,0,3,2), [{a}], manual={b}}",
       "{devices=[2,2]1,0,3,2 last_tile_dims={manual}}"},
      {"{mesh['a'=2], manual}", "{manual}"},
      {"{mesh[], replicated}", "{replicated}"},
      {"{maximal_mesh[device_id=3]}", "{maximal device=3}"},
  };
  for (const auto& [text, canonical] : cases) {
    ASSERT_EQ(Canonical(text), canonical);
    EXPECT_TRUE(Parse(text) == Parse(canonical)) << text;
    EXPECT_EQ(Parse(text).hash(), Parse(canonical).hash()) << text;
  }
  EXPECT_TRUE(Parse("{mesh[a=2], [{a}], metadata={{op_name=\"a\"}}}") == Parse("{devices=[2]0,1}"));
  EXPECT_FALSE(Parse("{devices=[2]0,1}") == Parse("{devices=[2]1,0}"));
  EXPECT_FALSE(Parse("{{manual}}") == Parse("{{replicated}}"));
}

TEST_F(ShardingTest, RefusesWhatIsWrong) {
  const char* const cases[][2] = {
      {"{devices=[2,2]0,1,2,0}", "1:2: the sharding lists device 0 twice"},
      {"{devices=[2,2]0,1,2}", "needs 4 devices, not 3"},
      {"{devices=[2]<=[4]}", "needs 2 devices, not 4"},
      {"{devices=[2]0,1024}", "device 1024 is not in 0..1023"},
      {"{maximal device=-1}", "device -1 is not in"},
      {"{devices=[0]<=[0]}", "from 1 to 1024 devices"},
      {"{devices=[1025]<=[1025]}", "from 1 to 1024 devices"},
      {"{devices=[4294967296,4294967296]0}", "from 1 to 1024 devices"},
      {"{devices=[4]<=[2,2]T(0,0)}", "not a permutation"},
      {"{devices=[1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2]0,1}", "above the limit of 16"},
      {"{devices=[2]0,1 last_tile_dims={manual, replicated}}", "more subgroups than dimensions"},
      {"{replicated last_tile_dim_replicate}", "more subgroups than dimensions"},
      {"{devices=[2]0,1 last_tile_dims={maximal}}", "expected manual, replicated"},
      {"{replicated manual}", "only one kind"},
      {"{maximal}", "has a device"},
      {"{shard_as 1}", "expected replicated"},
      {"{{{replicated}}}", "expected a sharding"},
      {"{replicated", "expected a sharding"},
      {"{replicated} x", "expected the end"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_NE(Canonical(text).find(message), std::string::npos) << text << ": " << Canonical(text);
  }
}

TEST_F(ShardingTest, MustFitItsShape) {
  const char* const cases[][2] = {
      {"f32[4,4] parameter(0), sharding={devices=[2]0,1}", "has rank 1, but f32[4,4] has rank 2"},
      {"f32[] parameter(0), sharding={{replicated}}", "cannot have a tuple's sharding"},
      {"(f32[], (f32[], token[])) parameter(0), sharding={{manual}, {manual}}",
       "2 leaves, not the 3"},
      {"(f32[4], f32[]) parameter(0), sharding={devices=[2]0,1}", "f32[] has rank 0"},
      {"(f32[4], token[]) parameter(0), sharding={devices=[2]0,1}", "sharding={devices"},
      {"() parameter(0), sharding={{replicated}}", "sharding={{replicated}}"},
      {"f32[] custom-call(), custom_call_target=\"SPMDShardToFullShape\", sharding={unreduced}",
       "UNIMPLEMENTED"},
  };
  for (const auto& [op, part] : cases) {
    EXPECT_TRUE(Gives(std::string("ENTRY e { ROOT x = ") + op + " }", part));
  }
}

TEST_F(ShardingTest, MustFitTheDevices) {
  EXPECT_TRUE(CheckShardingDevices(arena_, Parse("{{devices=[3]2,0,1}, {manual}}"), 3).ok());
  for (const char* text : {"{devices=[3]0,1,3}", "{devices=[2]0,1}", "{{maximal device=3}}"}) {
    EXPECT_EQ(CheckShardingDevices(arena_, Parse(text), 3).code(), StatusCode::kInvalidArgument);
  }
}

TEST_F(ShardingTest, AnswersQuestions) {
  const Sharding& tiled = Parse("{devices=[3,1,2]<=[2,3]T(1,0) last_tile_dim_replicate}");
  EXPECT_TRUE(tiled.grid() == Dims({3, 1, 1, 2}));
  EXPECT_TRUE(tiled.GridIndexOf(5) == Dims({2, 0, 0, 1}));
  EXPECT_TRUE(tiled.GridIndexOf(6).empty());
  EXPECT_TRUE(tiled.TileSizes({7, 4}) == Dims({3, 4}));

  const Shape scalar = Shape::Scalar(ElementType::kF32);
  const Shape nested = *Shape::Tuple(arena_, {*Shape::Tuple(arena_, {scalar, scalar}), scalar});
  const Sharding& pair = Parse("{{manual}, {unknown}}");
  const Sharding* tuple = Sharding::Tuple(arena_, {&pair, Sharding::Replicated()});
  EXPECT_TRUE(*tuple->Element(arena_, nested, 0) == pair);
  EXPECT_TRUE(tuple->Element(arena_, nested, 1)->is_replicated());
}

}  // namespace
}  // namespace picohlo
