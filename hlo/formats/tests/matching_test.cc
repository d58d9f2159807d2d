#include "hlo/formats/matching.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

using Names = std::vector<std::string>;
using enum ElementType;

constexpr Shape kScalar = Shape::Scalar(kF32);
constexpr float kElement = 0;

std::vector<NamedArray> Scalars(const Names& names) {
  std::vector<NamedArray> arrays;
  for (const std::string& name : names) arrays.push_back({name, &kElement, sizeof(float), kF32});
  return arrays;
}

// The name of each slot's array, "-" for an input to come, "0" for a weight left out; or the
// faults.
std::string Placed(List<Slot> slots, List<NamedArray> weights, List<NamedArray> inputs = {}) {
  test::HeapArena arena;
  const auto placements = MatchArrays(slots, weights, inputs, !inputs.empty(), arena);
  const std::string error = placements.status().message();
  if (!placements.ok()) return error.substr(error.find(". ") + 2);
  std::string text;
  for (const auto [is_weight, array] : *placements) {
    text += text.empty() ? "" : " ";
    text += array >= 0 ? (is_weight ? weights : inputs)[array].name : (is_weight ? "0" : "-");
  }
  return text;
}

// A path that starts with `~` is unused.
std::string Match(const Names& paths, const Names& weights, const Names& inputs = {}) {
  std::vector<Slot> slots;
  for (const std::string_view path : paths) {
    slots.push_back(
        {path.substr(path.starts_with('~') ? 1 : 0), {}, kScalar, path.starts_with('~')});
  }
  return Placed(slots, Scalars(weights), Scalars(inputs));
}

TEST(MatchingTest, APathMayBeSpeltInManyWays) {
  for (const char* path : {"p['layers'][1]['w']", "p__layers___1___w__", "p[\\'layers\\'][1].w"}) {
    for (const std::string name : {"w", "1/w", "layers.1.w", "layers_1_w", "['layers'][1]['w']",
                                   "p/layers/1/w", "p['layers'][1]['w']"}) {
      EXPECT_EQ(Match({path, "x"}, {name}), name + " -");
    }
  }
  EXPECT_EQ(Match({"xs_0___w__", "xs_1___w__"}, {"1/w", "0/w"}), "0/w 1/w");
  EXPECT_EQ(Match({"p['mlp/~/linear']['w']"}, {"mlp/~/linear/w"}), "mlp/~/linear/w");
  EXPECT_EQ(Match({"p['α']", "p['β']"}, {"β", "α"}), "α β");
}

TEST(MatchingTest, AnArgumentMayGoByItsPosition) {
  const Slot slots[] = {{"a['w']", "args[1]['w']", kScalar}, {"b['w']", "args[2]['w']", kScalar}};
  EXPECT_EQ(Placed(slots, Scalars({"2.w", "[1]['w']"})), "[1]['w'] 2.w");
  EXPECT_EQ(Placed(slots, Scalars({"args[2]['w']"})), "- args[2]['w']");
}

TEST(MatchingTest, APartOfAKeyNamesNothing) {
  for (const char* path : {"log_scale", "p['log_scale']", "p__log_scale__", "rescale",
                           "p['log scale']", "scale['a']", "Scale", ""}) {
    EXPECT_EQ(Match({path}, {"scale"}), "Extra weights: scale") << path;
  }
  EXPECT_EQ(Match({"p['Dense_11']['w']"}, {"Dense_1.w"}), "Extra weights: Dense_1.w");
}

TEST(MatchingTest, KeysThatDifferOnlyInPunctuationAreToldApart) {
  EXPECT_EQ(Match({"p['a_b']['c']", "p['a']['b_c']"}, {"a.b_c", "a_b.c"}), "a_b.c a.b_c");
  EXPECT_EQ(Match({"w_", "w"}, {"w", "w_"}), "w_ w");
  EXPECT_EQ(Match({"p__w___", "p__w__"}, {"w", "w_"}), "Extra weights: w, w_");
  EXPECT_EQ(Match({"p['a.b']", "p['a']['b']"}, {"p['a']['b']", "p['a.b']"}),
            "p['a.b'] p['a']['b']");
}

TEST(MatchingTest, ANameThatFitsTwoParametersGoesToNeither) {
  const std::string ambiguous = "Ambiguous, and in need of a longer name: ";
  EXPECT_EQ(Match({"p['a']['w']", "p['b']['w']"}, {"w"}),
            ambiguous + "w fits p['a']['w'], w fits p['b']['w']");
  EXPECT_EQ(Match({"a['w']", "b['w']"}, {"w"}), ambiguous + "w fits a['w'], w fits b['w']");
  EXPECT_TRUE(Match({"p['a']['v']", "p['a']['w']", "w"}, {"v", "w"}).starts_with(ambiguous));
}

TEST(MatchingTest, TheRestOfTheFileSettlesANameWhereItCan) {
  EXPECT_EQ(Match({"p['a']['w']", "p['w']"}, {"w", "a/w"}), "a/w w");
  EXPECT_EQ(Match({"x", "p['x']", "p['y']"}, {"x", "y"}), "- x y");
  EXPECT_EQ(Match({"~p['old']['w']", "p['w']"}, {"w"}), "0 w");
  EXPECT_EQ(Match({"a['w']", "b['w']"}, {"w"}, {"w"}), "w w");
  EXPECT_EQ(Match({"p['a']['w']", "p['w']"}, {"w"}), "Missing: p['a']['w'] f32[]");
}

TEST(MatchingTest, OneErrorListsAllThatIsWrong) {
  const int64_t two[] = {2};
  const Slot slots[] = {{"p['a']", {}, kScalar},
                        {"p['b']", {}, kScalar},
                        {"p['c']", {}, kScalar},
                        {"p['d']", {}, kScalar},
                        {"x", {}, kScalar}};
  const NamedArray weights[] = {{"b", &kElement, 8, kF32, two},
                                {"c", &kElement, 4, kS32},
                                {"d", &kElement, 3},
                                {"e", &kElement, 4, kF32}};
  EXPECT_EQ(
      Placed(slots, weights),
      "Missing: p['a'] f32[]. Extra weights: e. Misshapen: b is f32[2] but p['b'] wants f32[], "
      "c is s32[] but p['c'] wants f32[], d is [] in 3 bytes but p['d'] wants f32[]");
  Names many;
  for (int i = 0; i < 100; ++i) many.push_back("a_rather_long_name_" + std::to_string(i));
  EXPECT_TRUE(Match({"x"}, many).ends_with("a_rather_long_name_23 and 76 more"));
}

TEST(MatchingTest, AnUnusedParameterMayBeGivenOrNot) {
  EXPECT_EQ(Match({"~p['a']", "p['b']", "x"}, {"a", "b"}), "a b -");
  EXPECT_EQ(Match({"~p['a']", "p['b']", "x"}, {"b"}), "0 b -");
  EXPECT_EQ(Match({"~args[0]", "x"}, {}, {"x", "key"}), "key x");
  EXPECT_EQ(Match({"~args[0]", "x"}, {}, {"x"}), "- x");
  EXPECT_EQ(Match({"~args[0]", "x"}, {}, {"key"}), "Missing: x f32[]");
}

TEST(MatchingTest, AnInputWithOnlyAPositionGoesByItsShapeIfNoOtherHasIt) {
  EXPECT_EQ(Match({"v['w']", "args[0]"}, {"w"}, {"x"}), "w x");
  EXPECT_EQ(Match({"args[0]", "args[1]"}, {}, {"y", "x"}),
            "Missing: args[0] f32[], args[1] f32[]. Extra inputs: y, x");
  EXPECT_EQ(Match({"args[0]"}, {}, {"y", "x"}), "Missing: args[0] f32[]. Extra inputs: y, x");
  EXPECT_EQ(Match({"~args[0]", "args[1]"}, {}, {"x"}), "Missing: args[1] f32[]");
  EXPECT_EQ(Match({"args[0]['w']"}, {}, {"x"}), "Missing: args[0]['w'] f32[]. Extra inputs: x");
}

TEST(MatchingTest, PackedBytesHaveTheLastDimensionHalvedOrAreFlat) {
  const int64_t dims[] = {4, 6};
  const Shape shape = Shape::View(kS4, dims, 0);
  EXPECT_TRUE(IsPacked({"", &kElement, 12, kU8, {4, 3}}, shape));
  EXPECT_TRUE(IsPacked({"", &kElement, 12, kS8, {12}}, shape));
  EXPECT_TRUE(IsPacked({"", &kElement, 12, kS4, dims}, shape));
  EXPECT_FALSE(IsPacked({"", &kElement, 12, kU8, {2, 6}}, shape));
  EXPECT_FALSE(IsPacked({"", &kElement, 12, kU4, dims}, shape));
  EXPECT_FALSE(IsPacked({"", &kElement, 12, kU8, {4, 3}}, shape.WithType(kS8)));
}

TEST(MatchingTest, TakesThousandsOfParameters) {
  Names paths;
  Names names;
  for (int i = 0; i < kMaxTupleNodes / 4; ++i) {
    paths.push_back("p['layers'][" + std::to_string(i) + "]['w']");
    names.push_back("layers." + std::to_string(kMaxTupleNodes / 4 - 1 - i) + ".w");
  }
  EXPECT_TRUE(Match(paths, names).starts_with("layers.0.w layers.1.w"));
}

}  // namespace
}  // namespace picohlo
