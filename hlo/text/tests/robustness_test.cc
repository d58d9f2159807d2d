#include <random>
#include <string>

#include "gtest/gtest.h"
#include "hlo/text/parser.h"
#include "hlo/text/printer.h"
#include "hlo/text/tests/samples.h"
#include "hlo/text/tests/text_test_util.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

std::string Repeated(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

std::string Parameter(const std::string& shape) { return "x = " + shape + " parameter(0)"; }

// Each computation calls the next in the text.
std::string CallChain(int depth) {
  std::string text = "ENTRY ";
  for (int i = 1; i < depth; ++i) {
    text += "f" + std::to_string(i) + " { x = call(), to_apply=f" + std::to_string(i + 1) + " }\n";
  }
  return text + "f" + std::to_string(depth) + " { x = s8[] constant(0) }";
}

void ExpectModuleOrRefusal(const std::string& text) {
  const std::string result = Reprinted(text);
  EXPECT_TRUE(result.starts_with("HloModule") || result.starts_with("INVALID_ARGUMENT") ||
              result.starts_with("UNIMPLEMENTED"))
      << result << "\n"
      << text;
}

TEST(RobustnessTest, AnyAllocationMayFail) {
  for (const char* text : {kPrintedSample, kForeignSample}) {
    const auto fault = test::SweepAllocations(
        [&](Arena& arena) -> Status {
          PICOHLO_ASSIGN_OR_RETURN(const Module* module, ParseHlo(text, arena));
          TextWriter counter;
          return PrintHlo(*module, counter);
        },
        1 << 17);
    EXPECT_EQ(fault.value_or(""), "");
  }
}

TEST(RobustnessTest, TextMayEndAnywhere) {
  for (const std::string text : {kPrintedSample, kForeignSample}) {
    for (size_t size = 0; size < text.size(); ++size) ExpectModuleOrRefusal(text.substr(0, size));
  }
}

TEST(RobustnessTest, DamagedTextIsRefusedOrRoundTrips) {
  const char* const insertions[] = {"{",
                                    "}",
                                    "(",
                                    ")",
                                    ",",
                                    "\"",
                                    "'",
                                    "-",
                                    "0",
                                    "?",
                                    "*",
                                    "/*",
                                    "\\",
                                    "x1",
                                    "<=",
                                    "ROOT ",
                                    "9223372036854775807",
                                    "\xff"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = trial % 2 == 0 ? kPrintedSample : kForeignSample;
    const size_t position = random() % text.size();
    text.erase(position, random() % 3);
    if (random() % 4 != 0) text.insert(position, insertions[random() % std::size(insertions)]);
    ExpectModuleOrRefusal(text);
  }
}

TEST(RobustnessTest, LimitsHoldOnBothSides) {
  const auto ranked = [](int rank) { return Parameter("s8[1" + Repeated(",1", rank - 1) + "]"); };
  EXPECT_TRUE(Gives(ranked(kMaxRank), "ENTRY"));
  EXPECT_TRUE(Gives(ranked(kMaxRank + 1), "rank is above the limit"));
  const auto nested = [](int depth) { return Repeated("(", depth) + Repeated(")", depth); };
  EXPECT_TRUE(Gives(Parameter(nested(kMaxTupleDepth)), "ENTRY"));
  EXPECT_TRUE(Gives("x = constant(" + nested(kMaxTupleDepth) + ")", "ENTRY"));
  for (const int depth : {kMaxTupleDepth + 1, 100000}) {
    EXPECT_TRUE(Gives(Parameter(nested(depth)), "nested deeper"));
    EXPECT_TRUE(Gives("x = constant(" + nested(depth) + ")", "nested deeper"));
  }
  EXPECT_TRUE(Gives(CallChain(kMaxCallDepth), "ENTRY"));
  EXPECT_TRUE(Gives(CallChain(kMaxCallDepth + 1), "nested deeper"));
  EXPECT_TRUE(Gives(Parameter("s8[" + std::to_string(kMaxElements) + "]"), "ENTRY"));
  EXPECT_TRUE(Gives(Parameter("s8[" + std::to_string(kMaxElements + 1) + "]"), "above the limit"));
  const auto partitioned = [](int count) {
    return "HloModule m, num_partitions=" + std::to_string(count) + " " + Parameter("s8[]");
  };
  EXPECT_TRUE(Gives(partitioned(kMaxPartitions), "ENTRY"));
  EXPECT_TRUE(Gives(partitioned(kMaxPartitions + 1), "num_partitions is not in"));
}

TEST(RobustnessTest, ATinyTextAsksForLittleMemory) {
  for (const char* text : {"x = c128[99999999999] constant({1})", "x = s8[] parameter(65535)"}) {
    test::HeapArena arena(4096);
    EXPECT_EQ(ParseHlo(text, arena).status().code(), StatusCode::kInvalidArgument) << text;
  }
}

// Reading the instruction again for each callee would take minutes.
TEST(RobustnessTest, ManyLaterCalleesTakeLinearTime) {
  constexpr int kCount = 30000;
  std::string names;
  std::string callees;
  for (int i = 0; i < kCount; ++i) {
    names += (i > 0 ? ",f" : "f") + std::to_string(i);
    callees += "f" + std::to_string(i) + " { x = s8[] constant(0) }\n";
  }
  const std::string text =
      "ENTRY e { x = s8[] custom-call(), custom_call_target=\"t\", "
      "called_computations={" +
      names + "} }\n" + callees;
  test::HeapArena arena;
  const StatusOr<Module*> module = ParseHlo(text, arena);
  ASSERT_TRUE(module.ok()) << module.status().message();
  EXPECT_EQ((*module)->entry()->root()->callee(kCount - 1)->root()->line(), kCount + 1);
}

TEST(RobustnessTest, EqualShapesShareTheirMemory) {
  test::HeapArena arena;
  const StatusOr<Module*> module = ParseHlo(
      "x = (f32[2,3]) parameter(0) y = s8[2,3] parameter(1) z = (f32[2,3]) copy(x)", arena);
  ASSERT_TRUE(module.ok()) << module.status().message();
  const Computation* entry = (*module)->entry();
  const Shape tuple = entry->parameter(0)->shape();
  EXPECT_EQ(entry->root()->shape().elements().data(), tuple.elements().data());
  EXPECT_EQ(entry->parameter(1)->dims().data(), tuple.element(0).dims().data());
}

}  // namespace
}  // namespace picohlo
