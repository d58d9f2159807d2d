// Which values share memory, and that none is lost by it.
#include "tools/testing/compiled.h"
#include "tools/testing/engines.h"

namespace picohlo::test {
namespace {

// A loop of three rounds on (i, a, b), whose body defines `new_a` and `new_b` from `a` and `b`.
std::string Loop(const std::string& body) {
  return R"(
    more {
      s = (s32[], f32[64,64], f32[64,64]) parameter(0)
      i = s32[] get-tuple-element(s), index=0
      n = s32[] constant(3)
      ROOT r = pred[] compare(i, n), direction=LT
    }
    round {
      s = (s32[], f32[64,64], f32[64,64]) parameter(0)
      i = s32[] get-tuple-element(s), index=0
      a = f32[64,64] get-tuple-element(s), index=1
      b = f32[64,64] get-tuple-element(s), index=2
      one = s32[] constant(1)
      next = s32[] add(i, one)
      )" +
         body + R"(
      ROOT r = tuple(next, new_a, new_b)
    }
    ENTRY main {
      x = f32[64,64] parameter(0)
      y = f32[64,64] parameter(1)
      zero = s32[] constant(0)
      a = f32[64,64] negate(x)
      b = f32[64,64] abs(y)
      init = tuple(zero, a, b)
      ROOT w = while(init), condition=more, body=round
    })";
}

TEST(MemoryTest, LoopStateIsUpdatedInPlace) {
  const std::string hlo = Loop(R"(
    new_a = add(a, b)
    row = f32[1,64] dynamic-slice(new_a, i, i), dynamic_slice_sizes={1,64}
    new_b = dynamic-update-slice(b, row, i, i))");
  ExpectEnginesAgree(hlo);
  const Compiled program(hlo);
  EXPECT_EQ(program.CountSteps("copy"), 1);  // The counter's first value.
  EXPECT_LT(program->workspace_bytes(), 64 * 64 * sizeof(float));
  ExpectSurvivesAllocationFailures(hlo);
}

TEST(MemoryTest, LoopStateThatIsReadAfterItIsReplaced) {
  for (const char* body : {
           "new_a = copy(b)  new_b = copy(a)",
           "new_a = add(a, b)  new_b = copy(a)",
           "new_a = transpose(a), dimensions={1,0}  new_b = copy(a)",
           ("t = transpose(a), dimensions={1,0}  new_a = add(a, t)  "
            "new_b = reverse(b), dimensions={0}"),
           "new_a = add(a, b)  new_b = subtract(a, b)",
           "new_a = add(a, b)  new_b = copy(new_a)",
       }) {
    ExpectEnginesAgree(Loop(body));
  }
}

TEST(MemoryTest, ABranchLeavesAloneWhatIsReadLater) {
  const std::string hlo = R"(
    twice { x = f32[500] parameter(0)  ROOT r = f32[500] add(x, x) }
    same { ROOT x = f32[500] parameter(0) }
    flip { x = f32[500] parameter(0)  ROOT r = f32[500] reverse(x), dimensions={0} }
    ENTRY main {
      x = f32[500] parameter(0)
      which = s32[] parameter(1)
      y = f32[500] negate(x)
      z = f32[500] conditional(which, y, y, y), branch_computations={twice, same, flip}
      ROOT r = f32[500] multiply(y, z)
    })";
  for (uint64_t seed = 1; seed <= 12; ++seed) ExpectEnginesAgree(hlo, {.seed = seed});
  ExpectSurvivesAllocationFailures(hlo);
}

TEST(MemoryTest, ADonatedCacheIsNotCopied) {
  const std::string hlo = R"(HloModule m, input_output_alias={ {}: (0, {}, may-alias) }
    ENTRY main {
      cache = f32[128,64] parameter(0)
      row = f32[1,64] parameter(1)
      at = s32[] parameter(2)
      zero = s32[] constant(0)
      ROOT r = f32[128,64] dynamic-update-slice(cache, row, at, zero)
    })";
  ExpectEnginesAgree(hlo);
  const Compiled program(hlo);
  EXPECT_EQ(program->step_count(), 1);
  EXPECT_EQ(program->inputs()[0].alias, 0);
}

TEST(MemoryTest, DonatedInputsMayChangePlaces) {
  ExpectEnginesAgree(R"(HloModule m, input_output_alias={ {0}: (0, {}), {1}: (1, {}) }
    ENTRY main {
      x = f32[90] parameter(0)
      y = f32[90] parameter(1)
      ROOT r = (f32[90], f32[90]) tuple(y, x)
    })");
}

TEST(MemoryTest, ConcatenationTakesItsPartsStraightFromTheirLoops) {
  const std::string hlo = R"(ENTRY main {
    x = f32[30,20] parameter(0)
    y = f32[30,9] parameter(1)
    a = f32[30,20] negate(x)
    b = f32[30,9] abs(y)
    ROOT r = f32[30,29] concatenate(a, b), dimensions={1}
  })";
  ExpectEnginesAgree(hlo);
  EXPECT_EQ(Compiled(hlo)->step_count(), 2);
}

}  // namespace
}  // namespace picohlo::test
