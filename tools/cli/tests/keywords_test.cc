#include "tools/cli/keywords.h"

#include <gtest/gtest.h>

namespace picohlo::cli {
namespace {

using Matches = std::vector<int>;

TEST(KeywordsTest, TheLastKeyNamesALeafInEitherSpelling) {
  EXPECT_EQ(MatchKeywords({"params['wk']", "params['wq']", "x"}, {"x", "wq", "wk"}),
            Matches({2, 1, 0}));
  EXPECT_EQ(MatchKeywords({"params__wk__", "params__w_q__", "x"}, {"x", "w_q", "wk"}),
            Matches({2, 1, 0}));
  EXPECT_EQ(MatchKeywords({"state.mean", "state.var"}, {"var", "mean"}), Matches({1, 0}));
}

TEST(KeywordsTest, APathMayHaveAnyPunctuation) {
  for (const char* parameter : {"p['layers'][1]['w']", "p__layers___1___w__"}) {
    for (const char* keyword : {"1/w", "layers.1.w", "layers_1_w", "['layers'][1]['w']",
                                "p/layers/1/w", "p['layers'][1]['w']"}) {
      EXPECT_EQ(MatchKeywords({parameter}, {"layers/0/w", keyword}), Matches({1})) << keyword;
    }
  }
  EXPECT_EQ(MatchKeywords({"xs_0___w__", "xs_1___w__"}, {"1/w", "0/w"}), Matches({1, 0}));
}

TEST(KeywordsTest, APartOfAKeyNamesNothing) {
  for (const char* parameter : {"log_scale", "p['log_scale']", "p__log_scale__", "rescale",
                                "p['log scale']", "scale['a']", "Scale", ""}) {
    EXPECT_EQ(MatchKeywords({parameter}, {"scale"}), Matches({kNoKeyword})) << parameter;
  }
}

TEST(KeywordsTest, AKeywordThatFitsTwoParametersNamesNeither) {
  EXPECT_EQ(MatchKeywords({"p['a']['w']", "p['b']['w']"}, {"w", "v"}),
            Matches({kNoKeyword, kNoKeyword}));
  EXPECT_EQ(MatchKeywords({"p['a']['w']", "p['w']"}, {"w", "a/w"}), Matches({1, 0}));
}

TEST(KeywordsTest, KeywordsThatDifferOnlyInPunctuationMustBeExact) {
  EXPECT_EQ(MatchKeywords({"p__w___", "p__w__"}, {"w", "w_"}), Matches({kNoKeyword, kNoKeyword}));
  EXPECT_EQ(MatchKeywords({"w_", "w"}, {"w", "w_"}), Matches({1, 0}));
  EXPECT_EQ(MatchKeywords({"p['α']", "p['β']", "p______"}, {"β", "α", "γ"}),
            Matches({1, 0, kNoKeyword}));
}

}  // namespace
}  // namespace picohlo::cli
