#include "passes/mark_dynamic.h"

#include <string>

#include "gtest/gtest.h"
#include "hlo/shapes/verifier.h"
#include "hlo/text/parser.h"
#include "tools/arrays/compare.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

// The root's shape after marking, or the error.
std::string Marked(const std::string& body, List<DynamicMark> marks,
                   const std::string& callees = "") {
  test::HeapArena arena(size_t{1} << 20);
  const std::string text = callees + "ENTRY main {\n" + body + "\n}";
  const StatusOr<Module*> module = ParseHlo(text, arena);
  Status status = module.ok() ? MarkDynamic(**module, marks) : module.status();
  if (status.ok()) status = Verify(**module);
  return status.ok() ? arrays::Concat({(*module)->entry()->root()->shape()}) : status.message();
}

void ExpectRefused(const std::string& outcome, const char* part) {
  EXPECT_NE(outcome.find(part), std::string::npos) << outcome;
}

constexpr char kRoundTrip[] = R"(x = f32[4,4,4] parameter(0)
  flat = f32[64] reshape(x)
  y = f32[64] negate(flat)
  z = f32[2,2,4,1,4] reshape(y))";

TEST(MarkDynamic, FindsTheDimensionAgainAfterAMerge) {
  EXPECT_EQ(Marked(kRoundTrip, {{0, 1}}), "f32[2,2,<=4,1,4]");
  EXPECT_EQ(Marked(kRoundTrip, {{0, 2}}), "f32[2,2,4,1,<=4]");
}

TEST(MarkDynamic, RefusesToSplitTheMarkedDimension) {
  ExpectRefused(Marked(kRoundTrip, {{0, 0}}), "ambiguous");
  ExpectRefused(Marked(kRoundTrip, {{0, 1}, {0, 2}}), "ambiguous");
}

TEST(MarkDynamic, TellsDimensionsOfOneLengthApart) {
  EXPECT_EQ(Marked(R"(x = f32[8,8] parameter(0)
                      i = f32[8,8] iota(), iota_dimension=0
                      y = f32[8,8] add(i, x)
                      t = f32[8,8] transpose(y), dimensions={1,0}
                      b = f32[8,3,8] broadcast(t), dimensions={0,2})",
                   {{0, 0}}),
            "f32[8,3,<=8]");
}

TEST(MarkDynamic, RefusesABroadcastThatNothingSettles) {
  ExpectRefused(
      Marked("x = f32[8] parameter(0)\n b = f32[8,8] broadcast(x), dimensions={0}", {{0, 0}}),
      "whether broadcast %b");
}

TEST(MarkDynamic, CutsAMergedStaticOperandOnlyIfItIsUniform) {
  const std::string head = "x = f32[2,4] parameter(0)\n flat = f32[8] reshape(x)\n";
  const std::string tail = "\n y = f32[8] add(flat, other)";
  const std::string iota = head + "other = f32[8] iota(), iota_dimension=0" + tail;
  ExpectRefused(Marked(iota, {{0, 1}}), "cut in the middle");
  EXPECT_EQ(Marked(iota, {{0, 0}}), "f32[<=8]");
  EXPECT_EQ(
      Marked(head + "c = f32[] constant(1)\n other = f32[8] broadcast(c), dimensions={}" + tail,
             {{0, 1}}),
      "f32[<=8]");
}

TEST(MarkDynamic, FollowsLoopState) {
  const std::string callees = R"(
    never {
      s = (f32[6], f32[6]) parameter(0)
      ROOT no = pred[] constant(false)
    }
    swap {
      s = (f32[6], f32[6]) parameter(0)
      a = f32[6] get-tuple-element(s), index=0
      b = f32[6] get-tuple-element(s), index=1
      ROOT t = (f32[6], f32[6]) tuple(b, a)
    })";
  EXPECT_EQ(Marked(R"(x = f32[3,2] parameter(0)
                      y = f32[6] parameter(1)
                      flat = f32[6] reshape(x)
                      s = (f32[6], f32[6]) tuple(flat, y)
                      w = (f32[6], f32[6]) while(s), condition=never, body=swap
                      b = f32[6] get-tuple-element(w), index=1
                      z = f32[3,2] reshape(b))",
                   {{0, 0}}, callees),
            "f32[<=3,2]");
}

TEST(MarkDynamic, RefusesMarksThatNameNothing) {
  ExpectRefused(Marked(kRoundTrip, {{1, 0}}), "no parameter 1");
  ExpectRefused(Marked(kRoundTrip, {{0, 3}}), "dimension 3");
}

TEST(MarkDynamic, SurvivesAllocationFailures) {
  const std::string text = std::string("ENTRY main {\n") + kRoundTrip + "}";
  const auto mark = [&](Arena& arena) -> Status {
    PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(text, arena));
    return MarkDynamic(*module, {{0, 1}});
  };
  EXPECT_EQ(test::SweepAllocations(mark, size_t{1} << 20).value_or(""), "");
}

}  // namespace
}  // namespace picohlo
