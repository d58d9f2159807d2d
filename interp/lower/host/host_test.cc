#include <algorithm>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "picohlo.hpp"
#include "tools/testing/engines.h"

namespace picohlo::test {
namespace {

constexpr char kFeeds[] = R"(ENTRY main {
  start = token[] after-all()
  in = ((f32[3], s8[0], (s32[2,2])), token[]) infeed(start)
  data = (f32[3], s8[0], (s32[2,2])) get-tuple-element(in), index=0
  read = token[] get-tuple-element(in), index=1
  written = token[] outfeed(data, read)
  x = f32[3] get-tuple-element(data), index=0
  y = f32[3] negate(x)
  done = token[] outfeed(y, written)
  ROOT z = f32[3] add(y, y)
})";

constexpr char kCall[] = R"(ENTRY main {
  x = f32[2,3] parameter(0)
  t = f32[3,2] transpose(x), dimensions={1,0}
  start = token[] after-all()
  pair = (token[], f32[3,2]) tuple(start, t)
  c = (f32[6], token[], f32[]) custom-call(x, pair), custom_call_target="mix", backend_config={a = 1}
  difference = f32[6] get-tuple-element(c), index=0
  first = f32[] get-tuple-element(c), index=2
  ROOT r = (f32[6], f32[]) tuple(difference, first)
})";

StatusOr<size_t> PrepareMix(const CustomCallSite& site, void* /*context*/, Arena& /*arena*/) {
  EXPECT_EQ(site.operands.size(), 2);
  EXPECT_EQ(site.results.size(), 2);
  return 6 * sizeof(float);
}

Status RunMix(const CustomCallSite& site, List<const void*> operands, List<void*> results,
              std::span<std::byte> scratch, void* /*context*/) {
  EXPECT_EQ(site.backend_config, "{a = 1}");
  EXPECT_EQ(site.operands[1].dim(0), 3);
  EXPECT_EQ(scratch.size(), 6 * sizeof(float));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(scratch.data()) % 16, 0U);
  auto* difference = reinterpret_cast<float*>(scratch.data());
  for (int i = 0; i < 6; ++i) {
    difference[i] =
        static_cast<const float*>(operands[0])[i] - static_cast<const float*>(operands[1])[i];
  }
  std::copy_n(difference, 6, static_cast<float*>(results[0]));
  *static_cast<float*>(results[1]) = *static_cast<const float*>(operands[0]);
  return OkStatus();
}

// The text of the first error in compiling and running, on inputs of zeros.
std::string ErrorOf(std::string_view hlo, List<CustomCall> calls, const RunOptions& options = {}) {
  HeapArena scratch;
  HeapArena persistent;
  const StatusOr<const Program*> program =
      Compile(hlo, {.lower = {.custom_calls = calls}}, scratch, persistent);
  if (!program.ok()) return arrays::Concat({program.status()});
  float arrays[3][6] = {};
  std::vector<InputArray> inputs;
  std::vector<OutputArray> outputs;
  for (const auto& input : (*program)->inputs()) {
    inputs.push_back({arrays[0], static_cast<size_t>(input.shape.byte_size())});
  }
  for (const auto& output : (*program)->outputs()) {
    outputs.push_back({arrays[1 + outputs.size()], static_cast<size_t>(output.shape.byte_size())});
  }
  std::vector<std::byte> workspace((*program)->workspace_bytes());
  return arrays::Concat({(*program)->Run(inputs, outputs, workspace, options)});
}

TEST(FeedsTest, PassTheArraysOfTuplesInOrder) {
  ExpectEnginesAgree(kFeeds, {.kernels = {"infeed", "outfeed"}});
  ExpectSurvivesAllocationFailures(kFeeds);
}

TEST(FeedsTest, EndTheRunWhenMissingOrFailing) {
  EXPECT_TRUE(ErrorOf(kFeeds, {}).starts_with("FAILED_PRECONDITION: the module has an infeed"));
  const Feeds closed = {
      .infeed = [](void*, Shape, OutputArray) { return Status(StatusCode::kCancelled, "closed"); }};
  EXPECT_EQ(ErrorOf(kFeeds, {}, {.feeds = closed}), "CANCELLED: infeed: closed");
}

TEST(CustomCallTest, GetsDenseArraysWithoutTokensAndItsScratch) {
  const CustomCall calls[] = {{"mix", PrepareMix, RunMix}};
  ExpectEnginesAgree(kCall, {.custom_calls = calls});
  ExpectSurvivesAllocationFailures(kCall, {.custom_calls = calls});
}

TEST(CustomCallTest, NamesAnUnknownTarget) {
  EXPECT_TRUE(ErrorOf(kCall, {}).starts_with(
      "UNIMPLEMENTED: custom-call %c (line 6): custom call \"mix\" is not registered"));
}

TEST(CustomCallTest, ReportsTheErrorsOfItsFunctions) {
  const auto refuse = [](const CustomCallSite&, void*, Arena& arena) -> StatusOr<size_t> {
    return InvalidArgument(arena, "too odd");
  };
  const auto fail = [](const CustomCallSite&, List<const void*>, List<void*>, std::span<std::byte>,
                       void*) { return Status(StatusCode::kAborted, "no luck"); };
  EXPECT_EQ(ErrorOf(kCall, {{"mix", refuse, RunMix}}),
            "INVALID_ARGUMENT: custom-call %c (line 6): too odd");
  EXPECT_EQ(ErrorOf(kCall, {{"mix", PrepareMix, fail}}), "ABORTED: custom call \"mix\": no luck");
}

}  // namespace
}  // namespace picohlo::test
