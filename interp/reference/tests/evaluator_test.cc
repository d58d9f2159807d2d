#include <cfenv>
#include <string>

#include "interp/api/cancel_flag.h"
#include "interp/reference/tests/fixture.h"
#include "tools/testing/allocation_sweep.h"

namespace picohlo {
namespace {

using arrays::Concat;

// Swaps and adds two vectors as many times as its parameter says.
constexpr char kLoop[] = R"(
  more {
    state = (s32[], s32[2], s32[2]) parameter(0)
    left = s32[] get-tuple-element(state), index=0
    zero = s32[] constant(0)
    ROOT r = pred[] compare(left, zero), direction=GT
  }
  step {
    state = (s32[], s32[2], s32[2]) parameter(0)
    left = s32[] get-tuple-element(state), index=0
    a = s32[2] get-tuple-element(state), index=1
    b = s32[2] get-tuple-element(state), index=2
    one = s32[] constant(1)
    fewer = s32[] subtract(left, one)
    sum = s32[2] add(a, b)
    unused = (s32[2], s32[2]) tuple(sum, sum)
    ROOT r = (s32[], s32[2], s32[2]) tuple(fewer, b, sum)
  }
  ENTRY main {
    count = s32[] parameter(0)
    start = s32[2] constant({1, 2})
    init = (s32[], s32[2], s32[2]) tuple(count, start, start)
    ROOT loop = (s32[], s32[2], s32[2]) while(init), condition=more, body=step
  })";

constexpr char kSquarePlusTwo[] = R"(ENTRY main {
    x = s32[] parameter(0)
    square = s32[] multiply(x, x)
    two = s32[] constant(2)
    ROOT sum = s32[] add(square, two)
  })";

void ExpectError(Status status, StatusCode code, std::string_view part) {
  EXPECT_EQ(status.code(), code) << status.message();
  EXPECT_NE(std::string(status.message()).find(part), std::string::npos) << status.message();
}

TEST_F(EvaluatorTest, ALongLoopTakesNoMoreMemoryThanAShortOne) {
  const Module& module = Parse(kLoop);
  test::HeapArena few;
  test::HeapArena many;
  ExpectValue(EvaluateModule(module, {Value("s32[] 4")}, few),
              {"s32[] 0", "s32[2] {5, 10}", "s32[2] {8, 16}"});
  EXPECT_TRUE(EvaluateModule(module, {Value("s32[] 5000")}, many).ok());
  EXPECT_EQ(many.peak_bytes(), few.peak_bytes());
}

TEST_F(EvaluatorTest, KeepsOnlyTheResultEvenInATempArena) {
  const Module& module = Parse(kLoop);
  const Literal count = Value("s32[] 1");
  const size_t before = arena.used_bytes();
  {
    TempArena temp(arena);
    const StatusOr<Literal> result = EvaluateModule(module, {count}, temp);
    EXPECT_LT(arena.used_bytes() - before, 200);
    EXPECT_EQ(result->elements()[2].GetInteger(1), 4);
  }
  EXPECT_EQ(arena.used_bytes(), before);
}

TEST_F(EvaluatorTest, StopsAtTheLimitOnIterations) {
  const Module& module = Parse(kLoop);
  const EvaluateOptions options = {.run = {.max_loop_iterations = 3}};
  EXPECT_TRUE(EvaluateModule(module, {Value("s32[] 3")}, arena, options).ok());
  ExpectError(EvaluateModule(module, {Value("s32[] 4")}, arena, options).status(),
              StatusCode::kDeadlineExceeded, "%loop");
}

TEST_F(EvaluatorTest, StopsWhenCancelled) {
  CancelFlag cancel;
  cancel.Set();
  const EvaluateOptions options = {.run = {.cancel = &cancel}};
  ExpectError(EvaluateModule(Parse(kLoop), {Value("s32[] 3")}, arena, options).status(),
              StatusCode::kCancelled, "cancelled");
}

TEST_F(EvaluatorTest, TakesTuplesFlattenedAndChecksThem) {
  const Module& module = Parse("ENTRY e { ROOT p = (s8[], (token[], u8[1])) parameter(0) }");
  const Literal a = Value("s8[] 1");
  ExpectValue(EvaluateModule(module, {a, Value("u8[1] {2}")}, arena), {"s8[] 1", "u8[1] {2}"});
  ExpectError(EvaluateModule(module, {a}, arena).status(), StatusCode::kInvalidArgument,
              "2 arrays");
  ExpectError(EvaluateModule(module, {a, a}, arena).status(), StatusCode::kInvalidArgument, "%p");
}

TEST_F(EvaluatorTest, EvaluatesAComputationOrOneInstruction) {
  const Computation& main = *Parse(kSquarePlusTwo).entry();
  const Literal three = Value("s32[] 3");
  ExpectValue(EvaluateComputation(main, {three}, arena), {"s32[] 11"});
  ExpectValue(EvaluateInstruction(*main.root(), {three, three}, arena), {"s32[] 6"});
  ExpectError(EvaluateInstruction(*main.root(), {three, Value("s8[] 3")}, arena).status(),
              StatusCode::kInvalidArgument, "%two");
}

TEST_F(EvaluatorTest, SubstitutesAnyInstruction) {
  const Computation& main = *Parse(kSquarePlusTwo).entry();
  const Instruction& root = *main.root();
  const Literal three = Value("s32[] 3");
  ExpectValue(EvaluateWithSubstitutions(root, {{main.parameter(0), three}}, arena), {"s32[] 11"});
  ExpectValue(EvaluateWithSubstitutions(root, {{root.operand(0), three}}, arena), {"s32[] 5"});
  ExpectValue(EvaluateWithSubstitutions(root, {{&root, three}}, arena), {"s32[] 3"});
  ExpectError(EvaluateWithSubstitutions(root, {}, arena).status(), StatusCode::kInvalidArgument,
              "%x");
}

TEST_F(EvaluatorTest, TriesOnlyWhatIsKnownBeforeARun) {
  const auto known = [&](const std::string& root) {
    const Module& module = Parse(R"(
      id { ROOT r = u32[] replica-id() }
      always { s = f32[] parameter(0)  ROOT r = pred[] constant(true) }
      same { ROOT s = f32[] parameter(0) }
      first { ROOT a = f32[] parameter(0)  b = f32[] parameter(1) }
      ENTRY e { p = f32[] parameter(0)  c = f32[] constant(2)  v = f32[1] constant({2})
        ROOT r = )" + root + "}");
    const auto value = TryEvaluate(*module.entry()->root(), arena);
    EXPECT_TRUE(value.ok());
    return *value;
  };
  ExpectValue(known("f32[] add(c, c)").value_or(Literal()), {"f32[] 4"});
  EXPECT_FALSE(known("f32[] add(c, p)"));
  EXPECT_FALSE(known("f32[] rng(c, c), distribution=rng_normal"));
  EXPECT_FALSE(known("f32[] custom-call(c), custom_call_target=\"f\""));
  EXPECT_FALSE(known("u32[] call(), to_apply=id"));
  EXPECT_FALSE(known("f32[] while(c), condition=always, body=same"));
  EXPECT_FALSE(
      known("f32[1] reduce-window(v, c), window={size=1000000000001 pad=1_999999999999}, "
            "to_apply=first"));
}

TEST_F(EvaluatorTest, TellsTheObserverEachResult) {
  std::string seen;
  const auto observer = [&](const Instruction& instruction, const Literal& value) {
    seen += Concat({instruction.name(), "=", value.GetInteger(), " "});
  };
  EXPECT_TRUE(
      EvaluateModule(Parse(kSquarePlusTwo), {Value("s32[] 3")}, arena, {.observer = observer})
          .ok());
  EXPECT_EQ(seen, "x=3 square=9 two=2 sum=11 ");
}

TEST_F(EvaluatorTest, NamesWhatItCannotRun) {
  const auto status = [&](const std::string& root) {
    return EvaluateModule(
               Parse("ENTRY e { c = f32[1] constant({2})  t = token[] after-all()  ROOT r = " +
                     root + "}"),
               {}, arena)
        .status();
  };
  ExpectError(status("f32[1] collective-permute(c), source_target_pairs={{0,1}}"),
              StatusCode::kInvalidArgument, "collective-permute");
  ExpectError(status("f32[] custom-call(c), custom_call_target=\"absent\""),
              StatusCode::kUnimplemented, "absent");
  ExpectError(status("token[] outfeed(c, t)"), StatusCode::kFailedPrecondition, "outfeed");
}

TEST_F(EvaluatorTest, IgnoresTheCallersRoundingMode) {
  const Module& module = Parse(
      "ENTRY e { a = f32[] constant(1)  b = f32[] constant(1e-20)  ROOT r = f32[] add(a, b) }");
  std::fesetround(FE_UPWARD);
  const StatusOr<Literal> result = EvaluateModule(module, {}, arena);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  ExpectValue(result, {"f32[] 1"});
}

TEST_F(EvaluatorTest, EveryEntryPointSurvivesAllocationFailures) {
  const Module& module = Parse(kLoop);
  const Computation& main = *module.entry();
  const Literal count = Value("s32[] 2");
  const Module& call = Parse(
      "f { a = s32[] constant(1)  ROOT r = s32[] negate(a) }  ENTRY e { ROOT r = s32[] call(), "
      "to_apply=f }");
  const auto attempt = [&](Arena& failing) -> Status {
    PICOHLO_RETURN_IF_ERROR(EvaluateModule(module, {count}, failing).status());
    PICOHLO_RETURN_IF_ERROR(
        EvaluateWithSubstitutions(*main.root(), {{main.parameter(0), count}}, failing).status());
    return TryEvaluate(*call.entry()->root(), failing).status();
  };
  EXPECT_EQ(test::SweepAllocations(attempt).value_or(""), "");
}

}  // namespace
}  // namespace picohlo
