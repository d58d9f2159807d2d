#include "interp/reference/tests/fixture.h"

namespace picohlo {
namespace {

constexpr char kAdd[] = R"(add {
  a = s32[] parameter(0)
  b = s32[] parameter(1)
  ROOT c = s32[] add(a, b)
})";

class SizesTest : public EvaluatorTest {
 protected:
  StatusOr<Literal> Run(const std::string& body, List<const char*> arguments) {
    std::vector<Literal> values;
    for (const char* argument : arguments) values.push_back(Value(argument));
    return EvaluateModule(Parse(callees + "\nENTRY main {\n" + body + "\n}"), values, arena,
                          options);
  }
  static void ExpectInvalid(const StatusOr<Literal>& result, const char* part) {
    EXPECT_EQ(result.status().code(), StatusCode::kInvalidArgument);
    EXPECT_NE(std::string(result.status().message()).find(part), std::string::npos)
        << result.status().message();
  }

  EvaluateOptions options;
};

TEST_F(SizesTest, UnrankedOperandsBroadcast) {
  const std::string sum =
      "x = s32[*] parameter(0)\n y = s32[*] parameter(1)\n z = s32[*] add(x, y)";
  ExpectValue(Run(sum, {"s32[2,1] {{10}, {20}}", "s32[2] {1, 2}"}),
              {"s32[2,2] {{11, 12}, {21, 22}}"});
  ExpectInvalid(Run(sum, {"s32[3] {1, 2, 3}", "s32[2] {1, 2}"}),
                "s32[3] and s32[2] do not broadcast");
  options.max_target_rank = 1;
  ExpectInvalid(Run(sum, {"s32[2,1] {{10}, {20}}", "s32[2] {1, 2}"}), "need rank 2");
  ExpectValue(Run(sum, {"s32[2,1] {{10}, {20}}", "s32[] 1"}), {"s32[2,1] {{11}, {21}}"});
}

TEST_F(SizesTest, SizesThatDifferFollowTheShapeCheck) {
  const std::string sum =
      "x = s32[<=4] parameter(0)\n y = s32[<=4] parameter(1)\n z = s32[<=4] add(x, y)";
  ExpectValue(Run(sum, {"s32[1] {10}", "s32[2] {1, 2}"}), {"s32[2] {11, 12}"});
  ExpectInvalid(Run(sum, {"s32[3] {1, 2, 3}", "s32[2] {1, 2}"}), "3 and 2");
  ExpectInvalid(Run(sum, {"s32[5] {1, 2, 3, 4, 5}", "s32[1] {1}"}), "s32[<=4]");
  options.shape_check = ShapeCheck::kIgnore;
  ExpectValue(Run(sum, {"s32[3] {1, 2, 3}", "s32[2] {1, 2}"}), {"s32[2] {2, 4}"});
}

TEST_F(SizesTest, ABoundSizeReachesAResultDeclaredStatic) {
  const SizeBinding bindings[] = {{1, 0, 1}};
  options.size_bindings = bindings;
  const std::string flat =
      "x = s32[2,2] parameter(0)\n n = s32[] parameter(1)\n y = s32[4] reshape(x)";
  ExpectValue(Run(flat, {"s32[2,2] {{1, 2}, {3, 4}}", "s32[] 1"}), {"s32[2] {1, 3}"});
  ExpectInvalid(Run(flat, {"s32[2,2] {{1, 2}, {3, 4}}", "s32[] 3"}), "0..2");
}

TEST_F(SizesTest, AnUpdatePastTheSizeShowsWhenTheArrayGrows) {
  ExpectValue(Run(R"(x = s32[<=4] parameter(0)
                     top = s32[1] constant({9})
                     two = s32[] constant(2)
                     three = s32[] constant(3)
                     pushed = s32[<=4] dynamic-update-slice(x, top, two)
                     grown = s32[<=4] set-dimension-size(pushed, three), dimensions={0}
                     both = (s32[<=4], s32[<=4]) tuple(pushed, grown))",
                  {"s32[2] {1, 2}"}),
              {"s32[2] {1, 2}", "s32[3] {1, 2, 9}"});
}

TEST_F(SizesTest, ASliceOfAStaticSizeMustExist) {
  const std::string third = "x = s32[<=4] parameter(0)\n y = s32[1] slice(x), slice={[2:3]}";
  ExpectValue(Run(third, {"s32[3] {1, 2, 3}"}), {"s32[1] {3}"});
  ExpectInvalid(Run(third, {"s32[2] {1, 2}"}), "needs 3 elements");
}

TEST_F(SizesTest, SamePaddingFollowsTheSize) {
  callees = kAdd;
  const std::string head = R"(x = s32[<=6] parameter(0)
    zero = s32[] constant(0)
    y = s32[<=3] custom-call(x, zero), custom_call_target="DynamicReduceWindowSamePadding",
        called_computations={add}, window=)";
  const std::string pool = head + "{size=3 stride=2 pad=0_1}";
  ExpectValue(Run(pool, {"s32[3] {1, 2, 4}"}), {"s32[2] {3, 6}"});
  ExpectValue(Run(pool, {"s32[4] {1, 2, 4, 8}"}), {"s32[2] {7, 12}"});
  ExpectInvalid(Run(head + "{size=3x3}", {"s32[1] {1}"}), "window");
}

TEST_F(SizesTest, ALoopWhoseSizesChangeRunsInBoundedMemory) {
  const Module& module = Parse(R"(
    more {
      s = (s32[], s32[<=64]) parameter(0)
      i = s32[] get-tuple-element(s), index=0
      limit = s32[] constant(5000)
      ROOT c = pred[] compare(i, limit), direction=LT
    }
    step {
      s = (s32[], s32[<=64]) parameter(0)
      i = s32[] get-tuple-element(s), index=0
      x = s32[<=64] get-tuple-element(s), index=1
      one = s32[] constant(1)
      next = s32[] add(i, one)
      seven = s32[] constant(7)
      size = s32[] remainder(next, seven)
      y = s32[<=64] set-dimension-size(x, size), dimensions={0}
      ROOT t = (s32[], s32[<=64]) tuple(next, y)
    }
    ENTRY main {
      zero = s32[] constant(0)
      x = s32[64] iota(), iota_dimension=0
      s = (s32[], s32[64]) tuple(zero, x)
      ROOT w = (s32[], s32[64]) while(s), condition=more, body=step
    })");
  test::HeapArena small(size_t{32} << 10);
  ExpectValue(EvaluateModule(module, {}, small), {"s32[] 5000", "s32[2] {0, 1}"});
}

}  // namespace
}  // namespace picohlo
