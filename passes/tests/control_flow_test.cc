#include "passes/algebraic_simplification.h"
#include "passes/branch_simplification.h"
#include "passes/loop_hoisting.h"
#include "passes/loop_simplification.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

// The computations `NAME_test` and `NAME_body` of a loop that counts `i`, element 0 of its state,
// to
// 3. The body has `state` and the next count `j`.
std::string Loop(const std::string& name, const std::string& shape, const std::string& body) {
  const std::string start =
      "state = " + shape + " parameter(0)\ni = s32[] get-tuple-element(state), index=0\n";
  return name + "_test {\n" + start +
         "n = s32[] constant(3)\nROOT more = pred[] compare(i, n), direction=LT\n}\n" + name +
         "_body {\n" + start + "one = s32[] constant(1)\nj = s32[] add(i, one)\n" + body + "\n}\n";
}

class LoopTest : public PassTest {
 protected:
  LoopTest() : PassTest({kLoopSimplification}) {}
};

TEST_F(LoopTest, SinksAConstantThatIsPassedAlong) {
  ExpectRewrite(Loop("a", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    m = f32[2] multiply(v, k)
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, m, k))") +
                    R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      c = f32[] constant(5)
      b = f32[2] broadcast(c), dimensions={}
      t = (s32[], f32[2], f32[2]) tuple(zero, x, b)
      w = (s32[], f32[2], f32[2]) while(t), condition=a_test, body=a_body
      ROOT r = f32[2] get-tuple-element(w), index=1
    })",
                Loop("a", "(s32[], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    c = f32[] constant(5)
    b = f32[2] broadcast(c), dimensions={}
    m = f32[2] multiply(v, b)
    ROOT next = (s32[], f32[2]) tuple(j, m))") +
                    R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      t = (s32[], f32[2]) tuple(zero, x)
      w = (s32[], f32[2]) while(t), condition=a_test, body=a_body
      ROOT r = f32[2] get-tuple-element(w), index=1
    })");
}

TEST_F(LoopTest, RebuildsAResultThatIsUsedWhole) {
  ExpectRewrite(Loop("a", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    m = f32[2] multiply(v, k)
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, m, k))") +
                    R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      c = f32[] constant(5)
      b = f32[2] broadcast(c), dimensions={}
      t = (s32[], f32[2], f32[2]) tuple(zero, x, b)
      ROOT w = (s32[], f32[2], f32[2]) while(t), condition=a_test, body=a_body
    })",
                Loop("a", "(s32[], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    c = f32[] constant(5)
    b = f32[2] broadcast(c), dimensions={}
    m = f32[2] multiply(v, b)
    ROOT next = (s32[], f32[2]) tuple(j, m))") +
                    R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      c = f32[] constant(5)
      b = f32[2] broadcast(c), dimensions={}
      t = (s32[], f32[2]) tuple(zero, x)
      w = (s32[], f32[2]) while(t), condition=a_test, body=a_body
      i = s32[] get-tuple-element(w), index=0
      v = f32[2] get-tuple-element(w), index=1
      ROOT r = (s32[], f32[2], f32[2]) tuple(i, v, b)
    })");
}

TEST_F(LoopTest, KeepsAConstantThatChanges) {
  ExpectUnchanged(Loop("a", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, k, v))") +
                  R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      c = f32[] constant(5)
      b = f32[2] broadcast(c), dimensions={}
      t = (s32[], f32[2], f32[2]) tuple(zero, x, b)
      w = (s32[], f32[2], f32[2]) while(t), condition=a_test, body=a_body
      ROOT r = f32[2] get-tuple-element(w), index=1
    })");
}

TEST_F(LoopTest, RemovesStateThatOnlyFeedsItself) {
  ExpectRewrite(Loop("a", "(s32[], f32[2], f32[2])", R"(
    u = f32[2] get-tuple-element(state), index=1
    v = f32[2] get-tuple-element(state), index=2
    a = f32[2] add(u, v)
    n = f32[2] negate(v)
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, a, n))") +
                    R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      t = (s32[], f32[2], f32[2]) tuple(zero, x, y)
      w = (s32[], f32[2], f32[2]) while(t), condition=a_test, body=a_body
      ROOT r = f32[2] get-tuple-element(w), index=2
    })",
                Loop("a", "(s32[], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    n = f32[2] negate(v)
    ROOT next = (s32[], f32[2]) tuple(j, n))") +
                    R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      t = (s32[], f32[2]) tuple(zero, y)
      w = (s32[], f32[2]) while(t), condition=a_test, body=a_body
      ROOT r = f32[2] get-tuple-element(w), index=1
    })");
}

TEST_F(LoopTest, KeepsStateThatFeedsASideEffect) {
  ExpectUnchanged(Loop("a", "(s32[], f32[])", R"(
    v = f32[] get-tuple-element(state), index=1
    r = f32[] rng(v, v), distribution=rng_normal
    n = f32[] negate(v)
    ROOT next = (s32[], f32[]) tuple(j, n))") +
                  R"(
    ENTRY main {
      t = (s32[], f32[]) parameter(0)
      w = (s32[], f32[]) while(t), condition=a_test, body=a_body
      ROOT r = s32[] get-tuple-element(w), index=0
    })");
}

TEST_F(LoopTest, GivesLoopsThatShareABodyTheirOwnConstants) {
  const Module* module = Rewrite(Loop("a", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    m = f32[2] multiply(v, k)
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, m, k))") +
                                 R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      c = f32[] constant(5)
      b = f32[2] broadcast(c), dimensions={}
      t = (s32[], f32[2], f32[2]) tuple(zero, x, b)
      w = (s32[], f32[2], f32[2]) while(t), condition=a_test, body=a_body
      r = f32[2] get-tuple-element(w), index=1
      d = f32[2] constant({2, 3})
      u = (s32[], f32[2], f32[2]) tuple(zero, r, d)
      v = (s32[], f32[2], f32[2]) while(u), condition=a_test, body=a_body
      ROOT s = f32[2] get-tuple-element(v), index=1
    })");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kMultiply), 2);
  EXPECT_EQ(module->entry()->root()->operand(0)->shape().tuple_size(), 2);
}

TEST_F(LoopTest, SinksThroughANest) {
  const Module* module = Rewrite(Loop("b", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    m = f32[2] multiply(v, k)
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, m, k))") +
                                 Loop("a", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    zero = s32[] constant(0)
    t = (s32[], f32[2], f32[2]) tuple(zero, v, k)
    w = (s32[], f32[2], f32[2]) while(t), condition=b_test, body=b_body
    p = f32[2] get-tuple-element(w), index=1
    q = f32[2] get-tuple-element(w), index=2
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, p, q))") +
                                 R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      c = f32[] constant(5)
      b = f32[2] broadcast(c), dimensions={}
      t = (s32[], f32[2], f32[2]) tuple(zero, x, b)
      w = (s32[], f32[2], f32[2]) while(t), condition=a_test, body=a_body
      ROOT r = f32[2] get-tuple-element(w), index=1
    })");
  ASSERT_NE(module, nullptr);
  for (const Computation* computation : module->computations()) {
    if (computation->name() == "b_body") {
      EXPECT_TRUE(computation->root()->operand(1)->operand(1)->Is(Opcode::kBroadcast));
    }
  }
  EXPECT_EQ(module->entry()->root()->operand(0)->shape().tuple_size(), 2);
}

TEST_F(LoopTest, BoundsTheCopiesOfSharedNests) {
  // As deep as Verify() allows.
  constexpr int kDepth = 12;
  const std::string shape = "(s32[], f32[2])";
  std::string text =
      Loop("l0", shape,
           "k = f32[2] get-tuple-element(state), index=1\nROOT next = " + shape + " tuple(j, k)");
  for (int i = 1; i <= kDepth; ++i) {
    const std::string loop =
        arrays::Concat({" while(t), condition=l", i - 1, "_test, body=l", i - 1, "_body\n"});
    text += Loop(
        "l" + std::to_string(i), shape,
        arrays::Concat(
            {"k = f32[2] get-tuple-element(state), index=1\nt = ", shape.c_str(),
             " tuple(j, k)\nu = ", shape.c_str(), loop.c_str(), "v = ", shape.c_str(), loop.c_str(),
             "a = s32[] get-tuple-element(u), index=0\nb = s32[] get-tuple-element(v), index=0\n",
             "c = s32[] add(a, b)\nROOT next = ", shape.c_str(), " tuple(c, k)"}));
  }
  Module* module = Parse(text + R"(
    ENTRY main {
      zero = s32[] constant(0)
      k = f32[2] constant({1, 2})
      t = (s32[], f32[2]) tuple(zero, k)
      ROOT w = (s32[], f32[2]) while(t), condition=l12_test, body=l12_body
    })");
  ASSERT_NE(module, nullptr);
  ASSERT_TRUE(SimplifyLoops(*module).ok());
  EXPECT_LT(module->id_limit(), 50000);
}

class HoistingTest : public PassTest {
 protected:
  HoistingTest() : PassTest({kLoopHoisting, kLoopSimplification}) {}
};

TEST_F(HoistingTest, HoistsAChain) {
  ExpectRewrite(Loop("a", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    c = f32[] constant(5)
    b = f32[2] broadcast(c), dimensions={}
    s = f32[2] add(k, b)
    e = f32[2] exponential(s)
    m = f32[2] multiply(v, e)
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, m, k))") +
                    R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      t = (s32[], f32[2], f32[2]) tuple(zero, x, y)
      w = (s32[], f32[2], f32[2]) while(t), condition=a_test, body=a_body
      ROOT r = f32[2] get-tuple-element(w), index=1
    })",
                Loop("a", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    m = f32[2] multiply(v, k)
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, m, k))") +
                    R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      c = f32[] constant(5)
      b = f32[2] broadcast(c), dimensions={}
      s = f32[2] add(y, b)
      e = f32[2] exponential(s)
      t = (s32[], f32[2], f32[2]) tuple(zero, x, e)
      w = (s32[], f32[2], f32[2]) while(t), condition=a_test, body=a_body
      ROOT r = f32[2] get-tuple-element(w), index=1
    })");
}

TEST_F(HoistingTest, HoistsThroughANest) {
  const Module* module = Rewrite(Loop("b", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    c = f32[] constant(5)
    b = f32[2] broadcast(c), dimensions={}
    s = f32[2] add(k, b)
    e = f32[2] exponential(s)
    m = f32[2] multiply(v, e)
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, m, k))") +
                                 Loop("a", "(s32[], f32[2], f32[2])", R"(
    v = f32[2] get-tuple-element(state), index=1
    k = f32[2] get-tuple-element(state), index=2
    zero = s32[] constant(0)
    t = (s32[], f32[2], f32[2]) tuple(zero, v, k)
    w = (s32[], f32[2], f32[2]) while(t), condition=b_test, body=b_body
    p = f32[2] get-tuple-element(w), index=1
    ROOT next = (s32[], f32[2], f32[2]) tuple(j, p, k))") +
                                 R"(
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[2] parameter(1)
      zero = s32[] constant(0)
      t = (s32[], f32[2], f32[2]) tuple(zero, x, y)
      w = (s32[], f32[2], f32[2]) while(t), condition=a_test, body=a_body
      ROOT r = f32[2] get-tuple-element(w), index=1
    })");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kExp), 1);
  EXPECT_TRUE(module->entry()->root()->operand(0)->operand(0)->operand(2)->Is(Opcode::kExp));
}

TEST_F(HoistingTest, KeepsViewsGrowthAndEffects) {
  ExpectUnchanged(Loop("a", "(s32[], f32[999], f32[])", R"(
    v = f32[999] get-tuple-element(state), index=1
    k = f32[] get-tuple-element(state), index=2
    b = f32[999] broadcast(k), dimensions={}
    o = f32[999] iota(), iota_dimension=0
    g = f32[999] multiply(b, o)
    r = f32[999] rng(k, k), distribution=rng_normal
    s = f32[999] add(v, g)
    u = f32[999] add(s, r)
    ROOT next = (s32[], f32[999], f32[]) tuple(j, u, k))") +
                  R"(
    ENTRY main {
      t = (s32[], f32[999], f32[]) parameter(0)
      ROOT w = (s32[], f32[999], f32[]) while(t), condition=a_test, body=a_body
    })");
}

class BranchTest : public PassTest {
 protected:
  BranchTest() : PassTest({kBranchSimplification}) {}
};

TEST_F(BranchTest, SinksConstantsAndDropsWhatIsIgnored) {
  ExpectRewrite(R"(
    first {
      state = (f32[2], f32[2], f32[2]) parameter(0)
      k = f32[2] get-tuple-element(state), index=0
      v = f32[2] get-tuple-element(state), index=2
      ROOT m = f32[2] multiply(k, v)
    }
    second {
      k = f32[2] parameter(0)
      ROOT n = f32[2] negate(k)
    }
    ENTRY main {
      p = pred[] parameter(0)
      x = f32[2] parameter(1)
      y = f32[2] parameter(2)
      c = f32[2] constant({2, 3})
      t = (f32[2], f32[2], f32[2]) tuple(c, x, y)
      ROOT r = f32[2] conditional(p, t, c), true_computation=first, false_computation=second
    })",
                R"(
    first {
      state = (f32[2]) parameter(0)
      v = f32[2] get-tuple-element(state), index=0
      k = f32[2] constant({2, 3})
      ROOT m = f32[2] multiply(k, v)
    }
    second {
      state = () parameter(0)
      k = f32[2] constant({2, 3})
      ROOT n = f32[2] negate(k)
    }
    ENTRY main {
      p = pred[] parameter(0)
      x = f32[2] parameter(1)
      y = f32[2] parameter(2)
      t = (f32[2]) tuple(y)
      u = () tuple()
      ROOT r = f32[2] conditional(p, t, u), true_computation=first, false_computation=second
    })");
}

TEST_F(BranchTest, SplitsABranchThatIsUsedTwice) {
  const Module* module = Rewrite(R"(
    same {
      ROOT state = (f32[], f32[]) parameter(0)
    }
    ENTRY main {
      i = s32[] parameter(0)
      x = f32[] parameter(1)
      c = f32[] constant(2)
      t = (f32[], f32[]) tuple(c, x)
      u = (f32[], f32[]) tuple(x, c)
      ROOT r = (f32[], f32[]) conditional(i, t, u), branch_computations={same, same}
    })");
  ASSERT_NE(module, nullptr);
  EXPECT_NE(module->entry()->root()->callee(0), module->entry()->root()->callee(1));
}

class KnownCourseTest : public PassTest {
 protected:
  KnownCourseTest() : PassTest({kAlgebraicSimplification}) {}
};

TEST_F(KnownCourseTest, TakesTheBranchOfAConstant) {
  const std::pair<const char*, const char*> cases[] = {{"pred[] constant(true)", "first"},
                                                       {"pred[] constant(false)", "second"},
                                                       {"s32[] constant(0)", "first"},
                                                       {"s32[] constant(-1)", "second"},
                                                       {"s32[] constant(7)", "second"}};
  for (const auto& [selector, branch] : cases) {
    const Module* module = Rewrite(R"(
    first {
      a = f32[] parameter(0)
      ROOT b = f32[] negate(a)
    }
    second {
      a = f32[] parameter(0)
      ROOT b = f32[] floor(a)
    }
    ENTRY main {
      x = f32[] parameter(0)
      y = f32[] parameter(1)
      i =)" + std::string(selector) +
                                   R"(
    ROOT r = f32[] conditional(i, x, y), branch_computations={first, second}
    })");
    ASSERT_NE(module, nullptr);
    ASSERT_TRUE(module->entry()->root()->Is(Opcode::kCall));
    EXPECT_EQ(module->entry()->root()->callee()->name(), branch);
  }
}

TEST_F(KnownCourseTest, SkipsALoopThatNeverRuns) {
  ExpectRewrite(R"(
    never {
      a = f32[] parameter(0)
      ROOT no = pred[] constant(false)
    }
    step {
      a = f32[] parameter(0)
      ROOT b = f32[] negate(a)
    }
    ENTRY main {
      x = f32[] parameter(0)
      ROOT w = f32[] while(x), condition=never, body=step
    })",
                R"(
    ENTRY main {
      ROOT x = f32[] parameter(0)
    })");
}

}  // namespace
}  // namespace picohlo::test
