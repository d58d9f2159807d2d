#include "interp/reference/tests/fixture.h"

namespace picohlo {
namespace {

using BitGenerators = EvaluatorTest;

// The inputs are the known-answer vectors of Random123: zeros, ones, and the digits of pi.
TEST_F(BitGenerators, GiveThePublishedAnswers) {
  const auto expect = [&](const char* algorithm, List<uint64_t> state, List<uint32_t> words) {
    const std::string state_shape = arrays::Concat({"u64[", state.size(), "]"});
    const Module& module = Parse(arrays::Concat(
        {"ENTRY e { s = ", state_shape.c_str(), " parameter(0) ROOT r = (", state_shape.c_str(),
         ", u32[", words.size(), "]) rng-bit-generator(s), algorithm=", algorithm, " }"}));
    const Literal argument(module.entry()->parameter(0)->shape(), state.data());
    const StatusOr<Literal> result = EvaluateModule(module, {argument}, arena);
    ASSERT_TRUE(result.ok()) << result.status().message();
    for (int i = 0; i < words.size(); ++i) EXPECT_EQ(result->elements()[1].GetInteger(i), words[i]);
  };
  constexpr uint64_t kOnes = UINT64_MAX;
  expect("rng_three_fry", {0, 0}, {0x6b200159, 0x99ba4efe});
  expect("rng_three_fry", {kOnes, kOnes}, {0x1cb996fc, 0xbb002be7});
  expect("rng_three_fry", {0x0370734413198a2e, 0x85a308d3243f6a88}, {0xc4923a9c, 0x483df7a0});
  expect("rng_philox", {0, 0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  expect("rng_philox", {kOnes, kOnes, kOnes}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  expect("rng_philox", {0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e},
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_F(BitGenerators, CountTheBlocksThatTheyUse) {
  ExpectOp("rng-bit-generator($), algorithm=rng_philox", {"u64[3] {0, 0, 0}"},
           {"u64[3] {0, 1, 0}", "u8[3] {213, 141, 76}"});
  ExpectOp("rng-bit-generator($), algorithm=rng_three_fry", {"u64[2] {0, 0}"},
           {"u64[2] {0, 1}", "u16[] 345"});
}

}  // namespace
}  // namespace picohlo
