#include "hlo/build/builder.h"
#include "hlo/clone/clone.h"
#include "passes/cse.h"
#include "passes/dce.h"
#include "passes/inlining.h"
#include "passes/tests/pass_test.h"
#include "passes/tuple_simplification.h"

namespace picohlo::test {
namespace {

class DceTest : public PassTest {
 protected:
  DceTest() : PassTest({kDce}) {}
};

TEST_F(DceTest, RemovesChainsAndTheirCallees) {
  const Module* module = Rewrite(R"(
    x = f32[4] parameter(0)
    unused = f32[] parameter(1)
    a = f32[] reduce(x, unused), dimensions={0}, to_apply=sum
    b = f32[] negate(a)
    ROOT y = f32[4] negate(x))");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(module->entry()->instruction_count(), 3);
  EXPECT_EQ(Count(*module, Opcode::kParameter), 2);
}

TEST_F(DceTest, KeepsSideEffectsInCallees) {
  const Module* module = Rewrite(R"(
    noisy {
      a = f32[] parameter(0)
      r = f32[2] rng(a, a), distribution=rng_normal
      ROOT b = f32[] negate(a)
    }
    ENTRY main {
      x = f32[] parameter(0)
      c = f32[] call(x), to_apply=noisy
      d = f32[] call(x), to_apply=noisy
      ROOT r = f32[2] rng(x, x), distribution=rng_normal
    })");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kCall), 2);
  EXPECT_EQ(Count(*module, Opcode::kRng), 2);
}

class CseTest : public PassTest {
 protected:
  CseTest() : PassTest({kCse}) {}
};

TEST_F(CseTest, MergesChainsAndCommutedOperands) {
  ExpectRewrite(R"(
    x = f32[] parameter(0)
    c = f32[] constant(2)
    d = f32[] constant(2)
    a = f32[] add(x, c)
    b = f32[] add(d, x)
    ROOT y = f32[] divide(a, b))",
                "ROOT z = f32[] divide(a, a)");
}

TEST_F(CseTest, KeepsWhatDiffers) {
  ExpectUnchanged(R"(
    x = f32[2] parameter(0)
    y = f32[2] parameter(1)
    a = f32[2] subtract(x, y)
    b = f32[2] subtract(y, x)
    c = f32[1] slice(x), slice={[0:1]}
    d = f32[1] slice(x), slice={[1:2]}
    e = f32[] constant(0)
    f = f32[] constant(-0)
    g = s8[2] convert(x)
    h = u8[2] convert(x)
    i = f32[] reduce(x, e), dimensions={0}, to_apply=sum
    j = f32[] reduce(x, e), dimensions={0}, to_apply=max
    k = f32[2] rng(e, f), distribution=rng_normal
    ROOT l = f32[2] rng(e, f), distribution=rng_normal)");
}

TEST_F(CseTest, SeesThroughEqualReducers) {
  const Module* module = Rewrite(R"(
    plus {
      p = f32[] parameter(0)
      q = f32[] parameter(1)
      ROOT r = f32[] add(p, q)
    }
    ENTRY main {
      x = f32[4] parameter(0)
      v = f32[] constant(0)
      a = f32[] reduce(x, v), dimensions={0}, to_apply=sum
      b = f32[] reduce(x, v), dimensions={0}, to_apply=plus
      ROOT y = f32[] multiply(a, b)
    })");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kReduce), 1);
}

TEST_F(CseTest, ComparesLargeConstantsByAddress) {
  Module* module = Parse("ROOT x = f32[] parameter(0)");
  ASSERT_NE(module, nullptr);
  const std::vector<float> first(1000);
  const std::vector<float> second(1000);
  Builder b(module->entry());
  const Shape shape = b.ArrayShape(ElementType::kF32, {1000});
  for (const float* data : {first.data(), second.data(), first.data()}) b.Constant({shape, data});
  ASSERT_TRUE(EliminateCommonSubexpressions(*module).ok());
  EXPECT_EQ(Count(*module, Opcode::kConstant), 2);
}

class InliningTest : public PassTest {
 protected:
  InliningTest() : PassTest({kInlining}) {}
};

TEST_F(InliningTest, InlinesNestedCallsAndFusions) {
  ExpectRewrite(R"(
    inner {
      a = f32[] parameter(0)
      b = f32[] parameter(1)
      ROOT c = f32[] subtract(b, a)
    }
    same {
      ROOT a = f32[] parameter(0)
    }
    outer {
      a = f32[] parameter(0)
      b = f32[] fusion(a), kind=kLoop, calls=same
      c = f32[] negate(a)
      ROOT d = f32[] call(b, c), to_apply=inner
    }
    ENTRY main {
      x = f32[] parameter(0)
      y = f32[] call(x), to_apply=outer
      ROOT z = f32[] call(x, y), to_apply=inner
    })",
                R"(
    ENTRY main {
      x = f32[] parameter(0)
      c = f32[] negate(x)
      y = f32[] subtract(c, x)
      ROOT z = f32[] subtract(y, x)
    })");
}

TEST_F(InliningTest, InlinesIntoReducers) {
  ExpectRewrite(R"(
    indirect {
      a = f32[] parameter(0)
      b = f32[] parameter(1)
      ROOT c = f32[] call(a, b), to_apply=max
    }
    ENTRY main {
      x = f32[4] parameter(0)
      v = f32[] parameter(1)
      ROOT r = f32[] reduce(x, v), dimensions={0}, to_apply=indirect
    })",
                R"(
    ENTRY main {
      x = f32[4] parameter(0)
      v = f32[] parameter(1)
      ROOT r = f32[] reduce(x, v), dimensions={0}, to_apply=max
    })");
}

TEST_F(InliningTest, DropsCopiesButNotBarriers) {
  ExpectRewrite(R"(
    x = f32[2] parameter(0)
    t = token[] after-all()
    a = f32[2] copy(x)
    b = f32[2] opt-barrier(a)
    c = f32[2] add-dependency(b, t)
    ROOT y = f32[2] negate(c))",
                "d = f32[2] opt-barrier(x)  ROOT z = f32[2] negate(d)");
}

// Each of `depth` levels calls the one below twice.
std::string DoublingCalls(int depth, const std::string& second = "") {
  std::string text = "f0 { a = f32[] parameter(0)  ROOT b = f32[] negate(a) }\n";
  for (int i = 1; i <= depth; ++i) {
    text += arrays::Concat({i == depth ? "ENTRY f" : "f", i,
                            " { a = f32[] parameter(0)  b = f32[] call(a), to_apply=f", i - 1,
                            "  ROOT c = f32[] "});
    text += (second.empty() ? arrays::Concat({"call(b), to_apply=f", i - 1}) : second) + " }\n";
  }
  return text;
}

TEST_F(InliningTest, CopiesEachInstructionOnce) {
  Module* module = Parse(DoublingCalls(10));
  ASSERT_NE(module, nullptr);
  const int ids_before = module->id_limit();
  ASSERT_TRUE(InlineCalls(*module).ok());
  EXPECT_EQ(module->entry()->instruction_count(), 1 + 1024);
  EXPECT_LE(module->id_limit() - ids_before, 3 * 1024);
}

TEST_F(InliningTest, RefusesExponentialGrowthAtOnce) {
  // Verify() would refuse it first, so the calls are doubled after parsing.
  Module* module = Parse(DoublingCalls(60, "negate(b)"));
  ASSERT_NE(module, nullptr);
  for (Computation* computation : module->computations()) {
    Instruction* call = computation->root()->operand(0);
    if (!call->Is(Opcode::kCall)) continue;
    computation->set_root(*CloneInstruction(*call, {call}, *computation));
  }
  const int ids_before = module->id_limit();
  EXPECT_EQ(InlineCalls(*module).status().code(), StatusCode::kInvalidArgument);
  EXPECT_EQ(module->id_limit(), ids_before);
}

class TupleTest : public PassTest {
 protected:
  TupleTest() : PassTest({kTupleSimplification}) {}
};

TEST_F(TupleTest, TakesElementsOfNestedTuples) {
  ExpectRewrite(R"(
    x = f32[] parameter(0)
    c = (f32[], s32[]) constant((2, 3))
    t = (f32[], (f32[], s32[])) tuple(x, c)
    a = f32[] get-tuple-element(t), index=0
    u = (f32[], s32[]) get-tuple-element(t), index=1
    b = f32[] get-tuple-element(u), index=0
    ROOT y = f32[] add(a, b))",
                R"(
    two = f32[] constant(2)
    ROOT z = f32[] add(x, two))");
}

TEST_F(TupleTest, FindsARepackedTuple) {
  ExpectRewrite(R"(
    p = (f32[], f32[]) parameter(0)
    a = f32[] get-tuple-element(p), index=0
    b = f32[] get-tuple-element(p), index=1
    t = (f32[], f32[]) tuple(a, b)
    ROOT y = ((f32[], f32[])) tuple(t))",
                "ROOT z = ((f32[], f32[])) tuple(p)");
}

TEST_F(TupleTest, KeepsAReorderedOrShorterTuple) {
  ExpectUnchanged(R"(
    p = (f32[], f32[]) parameter(0)
    a = f32[] get-tuple-element(p), index=0
    b = f32[] get-tuple-element(p), index=1
    ROOT t = (f32[], f32[]) tuple(b, a))");
  ExpectUnchanged(R"(
    p = (f32[], f32[]) parameter(0)
    a = f32[] get-tuple-element(p), index=0
    ROOT t = (f32[]) tuple(a))");
}

}  // namespace
}  // namespace picohlo::test
