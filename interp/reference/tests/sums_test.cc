// Sums are checked against exact arithmetic, and against answers that a narrow total would miss.
#include <cmath>
#include <random>
#include <vector>

#include "hlo/types/element.h"
#include "interp/reference/tests/fixture.h"

namespace picohlo {
namespace {

using arrays::Concat;

constexpr char kDot[] = "dot($), lhs_contracting_dims={0}, rhs_contracting_dims={0}";
constexpr char kReduce[] = "reduce($), dimensions={0}, to_apply=r";

class Sums : public EvaluatorTest {
 protected:
  // Makes `r` the only callee. In `body`, each # stands for the type.
  void SetReducer(const std::string& type, const std::string& body = "ROOT c = # add(a, b)") {
    callees = "r { a = # parameter(0) b = # parameter(1) " + body + " }\n";
    for (size_t at = 0; (at = callees.find('#')) != std::string::npos;) {
      callees.replace(at, 1, type + "[]");
    }
  }

  Literal Evaluate(const std::string& entry, const std::vector<const void*>& arrays) {
    const Module& module = Parse(callees + "ENTRY e {" + entry + "}");
    std::vector<Literal> arguments;
    for (const Instruction* parameter : module.entry()->parameters()) {
      arguments.emplace_back(parameter->shape(), arrays[arguments.size()]);
    }
    const StatusOr<Literal> result = EvaluateModule(module, arguments, arena);
    EXPECT_TRUE(result.ok()) << result.status().message();
    return *result;
  }
};

// Whole numbers of widely different sizes, whose sums and sums of products fit 128 bits.
template <typename T>
std::vector<T> WholeNumbers(int count, int bits, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    const auto number = static_cast<int64_t>(random());
    value = static_cast<T>(number >> (64 - bits + random() % 24));
  }
  return values;
}

TEST_F(Sums, AreTheExactSumRoundedOnce) {
  const auto check = [&]<typename T>(T, const std::string& type, int bits) {
    SetReducer(type);
    const std::string head = "x = " + type + "[5000] parameter(0) y = " + type +
                             "[5000] parameter(1) z = " + type + "[] constant(0) ROOT s = " + type;
    for (uint64_t seed = 0; seed < 10; ++seed) {
      const std::vector<T> x = WholeNumbers<T>(5000, 62, seed);
      const std::vector<T> y = WholeNumbers<T>(5000, bits, seed + 100);
      __int128 sum = 0;
      __int128 products = 0;
      for (size_t i = 0; i < x.size(); ++i) {
        sum += static_cast<__int128>(x[i]);
        products += static_cast<__int128>(x[i]) * static_cast<__int128>(y[i]);
      }
      const auto evaluate = [&](const char* op) {
        return Evaluate(head + op, {x.data(), y.data()}).GetDouble(0);
      };
      EXPECT_EQ(evaluate("[] reduce(x, z), dimensions={0}, to_apply=r"), static_cast<T>(sum));
      EXPECT_EQ(evaluate("[1] reduce-window(x, z), window={size=5000}, to_apply=r"),
                static_cast<T>(sum));
      EXPECT_EQ(evaluate("[] dot(x, y), lhs_contracting_dims={0}, rhs_contracting_dims={0}"),
                static_cast<T>(products));
    }
  };
  check(float{}, "f32", 30);
  check(double{}, "f64", 50);
}

TEST_F(Sums, DoNotRoundTwice) {
  SetReducer("f32");  // The nearest double is a tie between two floats.
  ExpectOp(kReduce, {"f32[2] {1, 1e-30}", "f32[] 16777216"}, {"f32[] 16777218"});
  ExpectOp(kReduce, {"f32[2] {3, -1e-30}", "f32[] 16777216"}, {"f32[] 16777218"});
}

TEST_F(Sums, KeepInfinitiesNansAndSignedZeros) {
  SetReducer("f64");
  ExpectOp(kReduce, {"f64[3] {1, inf, 1e-30}", "f64[] 0"}, {"f64[] inf"});
  ExpectOp(kReduce, {"f64[2] {-1e308, -1e308}", "f64[] 1"}, {"f64[] -inf"});
  ExpectOp(kReduce, {"f64[2] {inf, -inf}", "f64[] 0"}, {"f64[] nan"});
  ExpectOp(kReduce, {"f64[2] {-0, -0}", "f64[] -0"}, {"f64[] -0"});
  ExpectOp(kDot, {"f64[2] {inf, 0.1}", "f64[2] {-2, 0.1}"}, {"f64[] -inf"});
  ExpectOp(kDot, {"f64[2] {inf, 1}", "f64[2] {0, 1}"}, {"f64[] nan"});
  SetReducer("f16");
  ExpectOp(kReduce, {"f16[3] {60000, 60000, -60000}", "f16[] 0"}, {"f16[] 60000"});
}

TEST_F(Sums, AreWideThroughCalls) {
  for (const char* body :
       {"ROOT c = # call(a, b), to_apply=f", "ROOT c = # call(b, a), to_apply=f"}) {
    SetReducer("bf16", body);
    callees.insert(0, "f { a = bf16[] parameter(0) b = bf16[] parameter(1) ROOT c = add(a, b) }\n");
    ExpectOp(kReduce, {"bf16[2] {1, 1}", "bf16[] 256"}, {"bf16[] 258"});
  }
}

TEST_F(Sums, AreWideInAScatterThatSubtracts) {
  SetReducer("bf16", "ROOT c = # subtract(a, b)");
  ExpectOp(
      "scatter($), update_window_dims={}, inserted_window_dims={0}, "
      "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=r",
      {"bf16[2] {1, -256}", "s32[3] {1, 0, 1}", "bf16[3] {1, 1, 1}"}, {"bf16[2] {0, -258}"});
}

TEST_F(Sums, AreWideInEveryOpThatAdds) {
  SetReducer("bf16", "ROOT c = # add(b, a)");
  callees +=
      "ge { a = bf16[] parameter(0) b = bf16[] parameter(1)"
      " ROOT c = pred[] compare(a, b), direction=GE }";
  ExpectOp(kReduce, {"bf16[2] {1, 1}", "bf16[] 256"}, {"bf16[] 258"});
  ExpectOp(
      "scatter($), update_window_dims={}, inserted_window_dims={0}, "
      "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=r",
      {"bf16[2] {-0, 256}", "s32[2] {1, 1}", "bf16[2] {1, 1}"}, {"bf16[2] {-0, 258}"});
  ExpectOp("select-and-scatter($), window={size=2}, select=ge, scatter=r",
           {"bf16[3] {0, 1, 0}", "bf16[2] {1, 1}", "bf16[] 256"}, {"bf16[3] {256, 258, 256}"});
  ExpectOp("convolution($), dim_labels=bf0_oi0->bf0, window={size=3}",
           {"f64[1,1,3] {{{1e20, 1, -1e20}}}", "f64[1,1,3] {{{1, 1, 1}}}"}, {"f64[1,1,1] {{{1}}}"});
  SetReducer("c128");
  ExpectOp(kReduce, {"c128[2] {(1, 2), (-1e20, 1e20)}", "c128[] (1e20, -1e20)"}, {"c128[] (1, 2)"});
}

TEST_F(Sums, ATotalTakenFromItsTermIsNoSum) {
  SetReducer("bf16", "ROOT c = # subtract(b, a)");
  ExpectOp(
      "scatter($), update_window_dims={}, inserted_window_dims={0}, "
      "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=r",
      {"bf16[1] {5}", "s32[2] {0, 0}", "bf16[2] {1, 2}"}, {"bf16[1] {6}"});
}

TEST_F(Sums, ProductsAreWideToo) {
  SetReducer("f16", "ROOT c = # multiply(a, b)");
  ExpectOp(kReduce, {"f16[3] {1024, 1024, 0.0009765625}", "f16[] 3"}, {"f16[] 3072"});
  ExpectOp(kReduce, {"f16[2] {0, -5}", "f16[] 1"}, {"f16[] -0"});
  SetReducer("c64", "ROOT c = # multiply(a, b)");
  ExpectOp(kReduce, {"c64[2] {(1, 2), (3, -1)}", "c64[] (0, 1)"}, {"c64[] (-5, 5)"});
}

TEST_F(Sums, OtherReducersOfNarrowFloatsWorkInF32) {
  SetReducer("bf16", "ROOT c = # subtract(a, b)");
  ExpectOp(kReduce, {"bf16[2] {-1, -1}", "bf16[] 256"}, {"bf16[] 258"});
  ExpectOp(kReduce, {"bf16[2] {-1, 1e20}", "bf16[] 1e20"}, {"bf16[] 0"});
  SetReducer(
      "bf16",
      "c = # subtract(a, b) ROOT d = # reduce-precision(c), exponent_bits=8, mantissa_bits=7");
  ExpectOp(kReduce, {"bf16[2] {-1, -1}", "bf16[] 256"}, {"bf16[] 256"});
}

TEST_F(Sums, OnlyAnIndependentComponentIsWide) {
  const std::string head = R"(r {
    a = f32[] parameter(0)  b = f32[] parameter(1)  x = f32[] parameter(2)  y = f32[] parameter(3)
    sum = f32[] add(a, x)
    ROOT t = (f32[], f32[]) tuple(sum, )";
  const char* terms = "f32[2] {1, 1}";
  const char* init = "f32[] 16777216";
  callees = head + "y) }";
  ExpectOp(kReduce, {terms, terms, init, init}, {"f32[] 16777218", "f32[] 1"});
  callees = head + "a) }";
  ExpectOp(kReduce, {terms, terms, init, init}, {init, init});
}

TEST_F(Sums, ContractionsConvertAfterSumming) {
  ExpectOp(kDot, {"f32[2] {0.5, 0.75}", "f32[2] {4, 5}"}, {"s32[] 5"});
  ExpectOp(kDot, {"f32[2] {300, 1}", "s8[2] {1, 1}"}, {"s8[] 127"});
  ExpectOp(kDot, {"f32[2] {1, -1}", "f32[2] {1, 1}"}, {"pred[] false"});
  ExpectOp(kDot, {"f64[2] {1000000001, -1e9}", "f64[2] {1, 1}"}, {"f32[] 1"});
  ExpectOp(kDot, {"s32[2] {16777217, -16777216}", "s32[2] {1, 1}"}, {"f32[] 1"});
  ExpectOp(kDot, {"s32[2] {300, 1}", "s32[2] {1, 1}"}, {"s8[] 45"});
  ExpectOp(kDot, {"c64[2] {(0, 1), (0, 1)}", "c64[2] {(0, 1), (1, 1)}"}, {"c64[] (-2, 1)"});
  ExpectOp(kDot, {"f32[1] {2}", "f32[1] {3}"}, {"c64[] (6, 0)"});
}

TEST_F(Sums, CumulativeWindowsFoldTheirPaddingToo) {
  SetReducer("s32");
  const char* x = "s32[3] {1, 2, 4}";
  ExpectOp("reduce-window($), window={size=3 pad=0_2}, to_apply=r", {x, "s32[] 0"},
           {"s32[3] {7, 6, 4}"});
  ExpectOp("reduce-window($), window={size=3 pad=2_0}, to_apply=r", {x, "s32[] 10"},
           {"s32[3] {31, 23, 17}"});
  SetReducer("s32", "twice = # add(a, a) ROOT c = # add(twice, b)");
  ExpectOp("reduce-window($), window={size=4 pad=3_0}, to_apply=r", {x, "s32[] 0"},
           {"s32[3] {1, 4, 12}"});
  ExpectOp("reduce-window($), window={size=3 pad=0_2}, to_apply=r", {x, "s32[] 0"},
           {"s32[3] {12, 16, 16}"});
}

// Folding every window by itself would take hours.
TEST_F(Sums, CumulativeWindowsTakeLinearTime) {
  constexpr int kSize = 200000;
  const std::vector<float> ones(size_t{2} * kSize, 1);
  const auto scan = [&](const char* init, const char* padding) {
    return Evaluate(Concat({"x = f32[", kSize, ",2] parameter(0) z = f32[] constant(", init,
                            ") ROOT s = f32[", kSize, ",2] reduce-window(x, z), window={size=",
                            kSize, "x1 pad=", padding, "x0_0}, to_apply=r"}),
                    {ones.data()});
  };
  SetReducer("f32");
  EXPECT_EQ(scan("0", "199999_0").GetDouble(2 * 999 + 1), 1000);
  EXPECT_EQ(scan("0", "0_199999").GetDouble(1), kSize);
  SetReducer("f32", R"(
    d = # subtract(a, b)  is_nan = pred[] compare(d, d), direction=NE  sum = # add(a, b)
    most = # maximum(a, b)  gap = # abs(d)  down = # negate(gap)  e = # exponential(down)
    more = # log-plus-one(e)  usual = # add(most, more)  ROOT c = # select(is_nan, sum, usual))");
  EXPECT_EQ(scan("-inf", "0_199999").GetDouble(0), static_cast<float>(1 + std::log(kSize)));
}

}  // namespace
}  // namespace picohlo
