// The padded program against the reference evaluator, which works at the actual sizes.
#include <string>

#include "gtest/gtest.h"
#include "hlo/text/parser.h"
#include "passes/dynamic/padder.h"
#include "passes/dynamic/tests/modules.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/engines.h"

namespace picohlo::test {
namespace {

void Check(const std::string& body, const std::string& callees = "",
           const EngineOptions& options = {}) {
  const std::string text = DynamicModule(body, callees);
  ExpectEnginesAgree(text, options);
  const auto fault = SweepAllocations([&](Arena& arena) -> Status {
    PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(text, arena));
    return PadDynamicDimensions(*module).status();
  });
  EXPECT_FALSE(fault) << *fault << "\n" << text;
}

// Of one input `x`.
void CheckOp(const std::string& shape, const std::string& op) {
  Check("x = " + shape + "\nROOT r = " + op);
}

constexpr Tolerance kRounding = {.absolute = 1e-4, .relative = 1e-4};

TEST(Masks, Reduce) {
  CheckOp("f32[3<=5,4]", "reduce(x, zero), dimensions={0}, to_apply=sum");
  CheckOp("f32[3<=5,1<=4,2]", "reduce(x, lowest), dimensions={0,1}, to_apply=max");
  CheckOp("f32[2<=5,3<=4]", "reduce(x, zero), dimensions={1}, to_apply=sum");
  CheckOp("f32[0<=5,4]", "reduce(x, lowest), dimensions={0}, to_apply=max");
}

TEST(Masks, AnInitialValueCountsOnce) {
  Check(R"(x = f32[2<=6]
    seven = f32[] constant(7)
    ROOT r = reduce(x, seven), dimensions={0}, to_apply=sum)");
}

TEST(Masks, VariadicReductionsCutAStaticOperand) {
  const std::string both = R"(both {
    a = f32[] parameter(0)
    i = s32[] parameter(1)
    b = f32[] parameter(2)
    j = s32[] parameter(3)
    s = add(a, b)
    t = add(i, j)
    ROOT r = tuple(s, t)
  })";
  const std::string inputs = "x = f32[3<=6]\ny = s32[6]\nROOT r = ";
  Check(inputs + "reduce(x, y, zero, i0), dimensions={0}, to_apply=both", both);
  Check(inputs + "reduce-window(x, y, zero, i0), window={size=3 pad=1_2}, to_apply=both", both);
}

TEST(Masks, ReduceWindow) {
  CheckOp("f32[5<=9]", "reduce-window(x, zero), window={size=3 stride=2}, to_apply=sum");
  CheckOp("f32[2<=9]", "reduce-window(x, zero), window={size=4}, to_apply=sum");
  CheckOp("f32[4<=7]", "reduce-window(x, zero), window={size=7 pad=6_0}, to_apply=sum");
  CheckOp("f32[4<=7]",
          "reduce-window(x, lowest), window={size=2 pad=1_3 lhs_dilate=2 rhs_dilate=3}, "
          "to_apply=max");
}

TEST(Masks, DotAndConvolution) {
  Check(R"(x = f32[2<=3,3<=4,2<=5]
    y = f32[3,5,4<=6]
    ROOT r = dot(x, y), lhs_batch_dims={0}, rhs_batch_dims={0},
        lhs_contracting_dims={2}, rhs_contracting_dims={1})");
  Check(R"(x = f32[1<=2,5<=8,2<=3]
    k = f32[3,3,2<=4]
    ROOT r = convolution(x, k), window={size=3 stride=2 pad=1_2}, dim_labels=b0f_0io->b0f)");
}

TEST(Masks, Pad) {
  CheckOp("f32[2<=4,3]", "pad(x, lowest), padding=2_1x0_1");
  CheckOp("f32[3<=5]", "pad(x, lowest), padding=1_2_3");
  CheckOp("f32[0<=5]", "pad(x, lowest), padding=1_2_3");
  CheckOp("f32[4<=6]", "pad(x, lowest), padding=-2_-1_1");
}

TEST(Masks, TopK) {
  CheckOp("f32[2,4<=9]", "topk(x), k=3, largest=true");
  CheckOp("f32[1<=2,4<=9]", "topk(x), k=3, largest=false");
}

TEST(Masks, TriangularSolve) {
  Check(R"(a = f32[2<=4,2<=4]
    b = f32[4,3]
    ROOT r = triangular-solve(a, b), left_side=true, lower=false, unit_diagonal=true)");
}

TEST(Masks, SelectAndScatter) {
  Check(R"(x = f32[5<=8]
    s = f32[2<=4]
    ROOT r = select-and-scatter(x, s, zero), window={size=2 stride=2}, select=ge, scatter=sum)");
  Check(R"(x = f32[3<=6]
    s = f32[3<=6]
    ROOT r = select-and-scatter(x, s, lowest), window={size=3 pad=1_1}, select=lt, scatter=max)");
}

TEST(Elementwise, ClampTakesScalarBounds) { CheckOp("s32[3<=7]", "clamp(i1, x, i2)"); }

TEST(Elementwise, ASizeOfOneBroadcasts) {
  Check("x = f32[1<=4,3<=5]\ny = f32[3<=4,1<=5]\nROOT r = subtract(x, y)");
  Check("x = f32[0<=4]\ny = f32[1<=4]\ns = add(x, y)\nROOT r = multiply(s, y)");
}

TEST(Elementwise, BatchNormCountsActualElements) {
  const std::string inputs = "x = f32[3<=5,2]\na = f32[2]\nb = f32[2]\nc = abs(b)\n";
  const std::string attributes = ", epsilon=0.5, feature_index=1";
  Check(inputs + "ROOT r = batch-norm-training(x, a, b)" + attributes, "",
        {.tolerance = kRounding});
  Check(inputs + "ROOT r = batch-norm-grad(x, a, b, c, x)" + attributes, "",
        {.tolerance = kRounding});
}

TEST(Reshape, Combines) {
  CheckOp("f32[3,2<=4]", "f32[<=12] reshape(x)");
  CheckOp("f32[2,1<=3,3<=4,2]", "f32[<=24,2] reshape(x)");
  CheckOp("f32[2<=3,4]", "f32[12] reshape(x)");
}

TEST(Reshape, Splits) {
  CheckOp("f32[12<=30]", "f32[3,5,2] reshape(x), inferred_dimension=1");
  CheckOp("f32[2,6<=12]", "f32[2,3,<=4] reshape(x)");
  CheckOp("f32[6<=12,2]", "f32[3,<=4,2] reshape(x)");
}

TEST(Reshape, SplitsAndCombinesAtOnce) {
  CheckOp("f32[4<=6,3,1<=2]", "f32[2,<=3,<=6] reshape(x)");
  CheckOp("f32[3,2<=4,2]", "f32[2,<=12] reshape(x)");
}

TEST(Reshape, DimensionsOfOneComeAndGo) {
  CheckOp("f32[1,3,2<=4,1]", "f32[3,4] reshape(x)");
  CheckOp("f32[0<=1,3,2]", "f32[6] reshape(x)");
  CheckOp("f32[2<=5]", "f32[1,5,1] reshape(x)");
}

TEST(Reshape, ToGivenSizes) {
  CheckOp("f32[2,2<=4,1<=3]", "f32[<=24] dynamic-reshape(x, i4)");
  CheckOp("f32[6<=24]", "f32[2,<=3,<=4] dynamic-reshape(x, i2, i1, i3)");
  CheckOp("f32[3<=4,2<=3,2<=2]", "f32[<=4,<=6] dynamic-reshape(x, i4, i3)");
  CheckOp("f32[2<=4,4<=4]", "f32[<=4,<=4] dynamic-reshape(x, i4, i2)");
}

TEST(Movement, Reverse) {
  CheckOp("f32[2<=5,2]", "reverse(x), dimensions={0}");
  CheckOp("f32[2<=3,3,1<=4]", "reverse(x), dimensions={0,1,2}");
}

TEST(Movement, Concatenate) {
  Check(R"(a = f32[2,2]
    b = f32[1<=3,2]
    c = f32[0<=2,2]
    ROOT r = concatenate(a, b, c, a, b), dimensions={0})");
}

TEST(Movement, Slices) {
  CheckOp("f32[3<=6]", "slice(x), slice={[2:3]}");
  CheckOp("f32[6<=9]", "slice(x), slice={[1:8:2]}");
  CheckOp("f32[4<=8,2<=3]", "dynamic-slice(x, i5, i1), dynamic_slice_sizes={2,3}");
}

TEST(Movement, AnUpdateFitsAtItsActualSize) {
  Check("x = f32[7]\nu = f32[2<=5]\nROOT r = dynamic-update-slice(x, u, i6)");
  Check("x = f32[7]\nu = f32[2<=5]\nROOT r = dynamic-update-slice(x, u, i1)");
}

TEST(Movement, Sort) {
  CheckOp("f32[2,4<=7]", "sort(x), dimensions={1}, to_apply=lt");
  Check(
      "x = f32[3<=6]\ny = s32[6]\nROOT r = sort(x, y), dimensions={0}, is_stable=true, to_apply=by",
      R"(by {
    a = f32[] parameter(0)
    b = f32[] parameter(1)
    c = s32[] parameter(2)
    d = s32[] parameter(3)
    ROOT r = compare(a, b), direction=GT
  })");
}

TEST(Indexing, GatherClampsAndKeepsWholeDimensions) {
  Check(R"(x = f32[3<=6,2<=4]
    at = u8[3] constant({5, 0, 200})
    ROOT r = gather(x, at), offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0},
        index_vector_dim=1, slice_sizes={1,4})");
}

TEST(Indexing, ScatterSkipsPadding) {
  const std::string rows =
      "\nROOT r = scatter(x, at, u), update_window_dims={1}, inserted_window_dims={0}, "
      "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=";
  const std::string at =
      "\nall = s32[4] constant({2, 4, 0, 1})\nat = set-dimension-size(all, i3), dimensions={0}";
  Check("x = f32[5,2]\nu = f32[3<=4,2]" + at + rows + "last");
  Check("x = f32[4<=5,2]\nu = f32[4,2]" + at + rows + "sum");
  Check("x = f32[5,2<=3]\nu = f32[4,2<=3]" + at + rows + "last");
  Check("x = f32[5,3]\nu = f32[4,1<=3]" + at + rows + "sum");
}

TEST(Indexing, ScatterOfHalves) {
  Check(R"(x = f16[1<=3,1]
    u = f16[2,1]
    at = s32[2] constant({1, 0})
    ROOT r = scatter(x, at, u), update_window_dims={1}, inserted_window_dims={0},
        scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=halves)",
        "halves {\na = f16[] parameter(0)\nb = f16[] parameter(1)\nROOT r = add(a, b)\n}");
}

TEST(Sizes, AreSetAndGot) {
  Check(R"(x = f32[4<=6]
    n = get-dimension-size(x), dimensions={0}
    m = subtract(n, i1)
    bounded = s32[] custom-call(m), custom_call_target="SetBound", literal=s32[] 6
    y = set-dimension-size(x, bounded), dimensions={0}
    k = get-dimension-size(y), dimensions={0}
    ROOT r = tuple(y, k))");
}

TEST(CustomCalls, ConvolveWithPaddingForTheActualSize) {
  const std::string same = ", padding_type=PADDING_SAME, custom_call_target=\"DynamicConvolution";
  Check(R"(x = f32[1,7<=10,2]
    k = f32[4,2,3]
    ROOT r = f32[1,<=5,3] custom-call(x, k), window={size=4 stride=2 pad=1_1},
        dim_labels=b0f_0io->b0f)" +
        same + "Forward\"");
  Check(R"(g = f32[1,3<=5,3]
    k = f32[3,2,3]
    sizes = s32[3] constant({1, 5, 2})
    ROOT r = f32[1,<=10,2] custom-call(sizes, g, k), window={size=3 pad=2_1 lhs_dilate=2},
        dim_labels=b0f_0oi->b0f)" +
        same + "InputGrad\"");
  Check(R"(x = f32[2,5<=10,2]
    g = f32[2,3<=5,3]
    ROOT r = f32[3,2,3] custom-call(x, g), window={size=5 pad=0_1 rhs_dilate=2},
        dim_labels=f0b_i0o->0bf)" +
        same + "KernelGrad\"");
}

TEST(CustomCalls, ConvolveOverDynamicFeatures) {
  Check(R"(x = f32[2,3,2<=4]
    k = f32[2,4,2]
    ROOT r = f32[2,2,2] custom-call(x, k), window={size=2}, dim_labels=b0f_0io->b0f,
        padding_type=PADDING_VALID, custom_call_target="DynamicConvolutionForward")");
}

TEST(CustomCalls, PoolWithPaddingForTheActualSize) {
  Check(R"(x = f32[5<=8]
    ROOT r = f32[<=4] custom-call(x, lowest), window={size=3 stride=2 pad=0_1},
        called_computations={max}, custom_call_target="DynamicReduceWindowSamePadding")");
  Check(R"(x = f32[5<=8]
    s = f32[3<=4]
    ROOT r = f32[<=8] custom-call(x, s, zero), window={size=3 stride=2 pad=0_1},
        called_computations={ge, sum}, custom_call_target="DynamicSelectAndScatterSamePadding")");
}

// Runs while the size of its state compares so with `limit`.
std::string Condition(const std::string& direction, int limit) {
  return "more {\ns = f32[<=6] parameter(0)\nn = get-dimension-size(s), dimensions={0}\n"
         "limit = s32[] constant(" +
         std::to_string(limit) + ")\nROOT r = compare(n, limit), direction=" + direction + "\n}\n";
}

TEST(ControlFlow, AStackGrows) {
  Check("x = f32[1<=6]\nROOT r = while(x), condition=more, body=push",
        Condition("LT", 5) + R"(push {
    s = f32[<=6] parameter(0)
    n = get-dimension-size(s), dimensions={0}
    value = f32[] convert(n)
    item = f32[1] reshape(value)
    written = dynamic-update-slice(s, item, n)
    one = s32[] constant(1)
    m = add(n, one)
    ROOT r = set-dimension-size(written, m), dimensions={0}
  })");
}

TEST(ControlFlow, AStaticStackShrinks) {
  Check("x = f32[6]\nROOT r = f32[6] while(x), condition=more, body=pop",
        Condition("GT", 3) + R"(pop {
    s = f32[6] parameter(0)
    turned = reverse(s), dimensions={0}
    n = get-dimension-size(s), dimensions={0}
    two = s32[] constant(2)
    m = subtract(n, two)
    ROOT r = set-dimension-size(turned, m), dimensions={0}
  })");
}

TEST(ControlFlow, SizesThatStartAlikeMayPart) {
  Check("x = f32[5<=6]\nt = tuple(x, x)\nROOT r = while(t), condition=more, body=step", R"(more {
    t = (f32[<=6], f32[<=6]) parameter(0)
    a = get-tuple-element(t), index=0
    n = get-dimension-size(a), dimensions={0}
    two = s32[] constant(2)
    ROOT r = compare(n, two), direction=GT
  }
  step {
    t = (f32[<=6], f32[<=6]) parameter(0)
    a = get-tuple-element(t), index=0
    b = get-tuple-element(t), index=1
    z = f32[] constant(0)
    rest = slice(a), slice={[1:6]}
    room = f32[1] broadcast(z), dimensions={}
    none = s32[] constant(0)
    empty = set-dimension-size(room, none), dimensions={0}
    shorter = concatenate(rest, empty), dimensions={0}
    ROOT r = tuple(shorter, b)
  })");
}

TEST(ControlFlow, BranchesAndCallsShareACallee) {
  const std::string callees = R"(turn {
    x = f32[5] parameter(0)
    ROOT r = reverse(x), dimensions={0}
  })";
  for (const std::string index : {"i0", "i1"}) {
    Check("x = f32[2<=5]\ny = f32[5]\nc = conditional(" + index +
              ", x, y), branch_computations={turn, turn}\n"
              "d = call(x), to_apply=turn\ne = call(y), to_apply=turn\nROOT r = tuple(c, d, e)",
          callees);
  }
}

TEST(Boundaries, ParametersAndResultsAreDense) {
  const std::string text = DynamicModule(R"(p = (f32[<=4,3,<=5], s32[]) parameter(0)
    x = get-tuple-element(p), index=0
    y = transpose(x), dimensions={2,1,0}
    none = slice(x), slice={[0:4], [0:0], [0:5]}
    inner = tuple(y, x)
    ROOT r = tuple(y, inner, none))");
  for (const int64_t size : {0, 1, 4}) ExpectEnginesAgree(text, {.sizes = {size, size + 1}});
  ExpectSurvivesAllocationFailures(text, {.sizes = {2, 3}});
}

}  // namespace
}  // namespace picohlo::test
