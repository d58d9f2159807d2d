#include "passes/refinement/refinement.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/text/printer.h"
#include "interp/reference/evaluator.h"
#include "interp/weights/weight_store.h"
#include "picohlo.hpp"
#include "tools/arrays/compare.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

constexpr char kTypes[] =
    "!f = tensor<f32> !i = tensor<i32> !p = tensor<i1> !q = tensor<?xf32> !qq = tensor<?x?xf32> "
    "!i1 = tensor<1xi32> !i2 = tensor<2xi32> !b = tensor<?xf32, #stablehlo.bounds<6>> ";

// The body of a function of %x that gives %y. It has the size of %x as %n and as [%n] in %size.
std::string Program(const std::string& result, const std::string& body,
                    const std::string& input = "!q") {
  return std::string(kTypes) + "func.func @main(%x: " + input + ") -> " + result + R"( {
    %zero = stablehlo.constant dense<0.0> : !f
    %zeros = stablehlo.constant dense<0> : !i1
    %ones = stablehlo.constant dense<1> : !i1
    %n = stablehlo.get_dimension_size %x, dim = 0 : ()" +
         input + R"() -> !i
    %size = stablehlo.reshape %n : (!i) -> !i1
    )" + body +
         "\nreturn %y : " + result + R"( }
    func.func private @sum(%a: !f, %b: !f) -> !f { %c = stablehlo.add %a, %b : !f return %c : !f }
    func.func private @above(%a: !f, %b: !f) -> !p {
      %c = stablehlo.compare GT, %a, %b : (!f, !f) -> !p return %c : !p }
    func.func private @count(%size: !i1) -> !q {
      %y = stablehlo.dynamic_iota %size, dim = 0 : (!i1) -> !q return %y : !q })";
}

struct Case {
  const char* name;
  std::string text;
  // What it gives for x = {1, 2, 4}.
  std::vector<double> want;
};

std::vector<Case> Cases() {
  return {
      {"one function at two sizes",
       Program("!q", R"(%twice = stablehlo.add %size, %size : !i1
         %a = call @count(%size) : (!i1) -> !q
         %b = call @count(%twice) : (!i1) -> !q
         %y = stablehlo.concatenate %a, %b, dim = 0 : (!q, !q) -> !q)"),
       {0, 1, 2, 0, 1, 2, 3, 4, 5}},
      {"reshape and broadcast",
       Program("!qq", R"(%tall = stablehlo.concatenate %size, %ones, dim = 0 : (!i1, !i1) -> !i2
         %square = stablehlo.concatenate %size, %size, dim = 0 : (!i1, !i1) -> !i2
         %a = stablehlo.dynamic_reshape %x, %tall : (!q, !i2) -> tensor<?x1xf32>
         %b = stablehlo.dynamic_broadcast_in_dim %a, %square, dims = [0, 1] : (tensor<?x1xf32>, !i2) -> !qq
         %y = chlo.broadcast_subtract %b, %x : (!qq, !q) -> !qq)"),
       {0, -1, -3, 1, 0, -2, 3, 2, 0}},
      {"pad and slice",
       Program(
           "!q",
           R"(%a = stablehlo.dynamic_pad %x, %zero, %size, %zeros, %ones : (!q, !f, !i1, !i1, !i1) -> !q
         %end = stablehlo.add %size, %size : !i1
         %y = stablehlo.real_dynamic_slice %a, %ones, %end, %ones : (!q, !i1, !i1, !i1) -> !q)"),
       {0, 0, 1, 0, 2}},
      {"a slice from a computed start",
       Program("!q", R"(%first = stablehlo.slice %x [0:1] : (!q) -> tensor<1xf32>
         %start = stablehlo.convert %first : (tensor<1xf32>) -> !i1
         %length = stablehlo.subtract %size, %ones : !i1
         %again = stablehlo.convert %first : (tensor<1xf32>) -> !i1
         %end = stablehlo.add %again, %length : !i1
         %y = stablehlo.real_dynamic_slice %x, %start, %end, %ones : (!q, !i1, !i1, !i1) -> !q)"),
       {2, 4}},
      {"a start is clamped",
       Program("!q", R"(%end = stablehlo.add %size, %ones : !i1
         %y = stablehlo.real_dynamic_slice %x, %size, %end, %ones : (!q, !i1, !i1, !i1) -> !q)"),
       {4}},
      {"gather",
       Program("!q", R"(%length = stablehlo.subtract %size, %ones : !i1
         %y = "stablehlo.dynamic_gather"(%x, %ones, %length) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0]>}> : (!q, !i1, !i1) -> !q)"),
       {2, 4}},
      {"a running sum",
       Program("!q", R"(%low = stablehlo.subtract %size, %ones : !i1
         %pair = stablehlo.concatenate %low, %zeros, dim = 0 : (!i1, !i1) -> !i2
         %padding = stablehlo.reshape %pair : (!i2) -> tensor<1x2xi32>
         %y = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %size, %ones, %ones, %ones, %padding) {called_computations = [@sum]} : (!q, !f, !i1, !i1, !i1, !i1, tensor<1x2xi32>) -> !q)"),
       {1, 3, 7}},
      {"top k",
       Program(
           "!q",
           R"(%y, %i = stablehlo.custom_call @stablehlo.dynamic_top_k(%x, %n) : (!q, !i) -> (!q, tensor<?xi32>))"),
       {4, 2, 1}},
      {"approximate top k",
       Program(
           "tensor<2xf32>",
           R"(%y = stablehlo.custom_call @ApproxTopK(%x, %zero) {called_computations = [@above], mhlo.backend_config = {reduction_dim = 0 : i64, top_k = 2 : i64}} : (!q, !f) -> tensor<2xf32>)"),
       {4, 2}},
      {"a kernel of symbolic size",
       Program("tensor<1x1x?xf32>",
               R"(%a = stablehlo.broadcast %x, sizes = [1, 1] : (!q) -> tensor<1x1x?xf32>
         %padding = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
         %y = "stablehlo.dynamic_conv"(%a, %a, %padding) <{dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>}> : (tensor<1x1x?xf32>, tensor<1x1x?xf32>, tensor<1x2xi32>) -> tensor<1x1x?xf32>)"),
       {10, 21}},
      {"sizes pass into loops and branches",
       Program("!q", R"(%start = stablehlo.constant dense<0> : !i
         %one = stablehlo.constant dense<1> : !i
         %end, %y = stablehlo.while(%i = %start, %a = %x) : !i, !q
         cond { %go = stablehlo.compare LT, %i, %n : (!i, !i) -> !p stablehlo.return %go : !p }
         do { %b = "stablehlo.case"(%i) ({ stablehlo.return %x : !q },
                     { %c = call @count(%size) : (!i1) -> !q stablehlo.return %c : !q }) : (!i) -> !q
              %sum = stablehlo.add %a, %b : !q
              %next = stablehlo.add %i, %one : !i
              stablehlo.return %next, %sum : !i, !q })"),
       {2, 6, 12}},
      {"a branch that is not taken is not refined",
       Program("!q", R"(%y = "stablehlo.case"(%n) (
           { %a = stablehlo.custom_call @elsewhere() : () -> !q stablehlo.return %a : !q },
           { stablehlo.return %x : !q }) : (!i) -> !q)"),
       {1, 2, 4}},
      {"unranked arrays",
       Program("tensor<*xf32>", R"(%u = stablehlo.convert %x : (!q) -> tensor<*xf32>
         %y = chlo.square %u : tensor<*xf32> -> tensor<*xf32>)"),
       {1, 4, 16}},
      {"bounded iota, broadcast and reshape",
       Program("!b", R"(%a = stablehlo.dynamic_iota %size, dim = 0 : (!i1) -> !b
         %tall = stablehlo.concatenate %size, %ones, dim = 0 : (!i1, !i1) -> !i2
         %b = stablehlo.dynamic_broadcast_in_dim %zero, %tall, dims = [] : (!f, !i2) -> tensor<?x1xf32, #stablehlo.bounds<6, ?>>
         %c = stablehlo.dynamic_reshape %b, %size : (tensor<?x1xf32, #stablehlo.bounds<6, ?>>, !i1) -> !b
         %y = stablehlo.add %a, %c : !b)",
               "!b"),
       {0, 1, 2}},
      {"a known size keeps its declared bound",
       Program("!b", R"(%three = stablehlo.constant dense<3> : !i1
         %a = stablehlo.dynamic_iota %three, dim = 0 : (!i1) -> !b
         %y = stablehlo.add %a, %x : !b)",
               "!b"),
       {1, 3, 6}},
      {"bounded random bits have their size",
       Program("!b", R"(%state = stablehlo.constant dense<[1, 2]> : tensor<2xui64>
         %r:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%state, %size) {rng_algorithm = #stablehlo<rng_algorithm PHILOX>} : (tensor<2xui64>, !i1) -> (tensor<2xui64>, tensor<?xui32, #stablehlo.bounds<6>>)
         %a = stablehlo.convert %r#1 : (tensor<?xui32, #stablehlo.bounds<6>>) -> !b
         %y = stablehlo.subtract %a, %a : !b)",
               "!b"),
       {0, 0, 0}},
      {"a size passes barriers and shardings",
       Program("!q", R"(%a:2 = stablehlo.optimization_barrier %size, %x : !i1, !q
         %b = stablehlo.optimization_barrier %a#0 : !i1
         %c = stablehlo.custom_call @Sharding(%b) {mhlo.sharding = "{replicated}"} : (!i1) -> !i1
         %y = stablehlo.dynamic_iota %c, dim = 0 : (!i1) -> !q)"),
       {0, 1, 2}},
      {"a bounded slice",
       Program(
           "!b",
           "%y = stablehlo.real_dynamic_slice %x, %ones, %size, %ones : (!b, !i1, !i1, !i1) -> !b",
           "!b"),
       {2, 4}},
      {"a bound gives a size that is not declared",
       Program("!q", "%y = stablehlo.reverse %x, dims = [0] : (!b) -> !q", "!b"),
       {4, 2, 1}},
  };
}

std::string Print(const Module& module) {
  std::string text(1 << 16, '\0');
  TextWriter out(text.data(), text.size());
  EXPECT_TRUE(PrintHlo(module, out).ok());
  return std::string(out.text());
}

StatusOr<Module*> Refined(const std::string& text, List<InputShape> inputs, Arena& arena) {
  PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseModule(text, arena));
  PICOHLO_RETURN_IF_ERROR(RefineShapes(*module, inputs));
  return module;
}

// The error, or the refined module as HLO.
std::string Outcome(const std::string& text, List<InputShape> inputs) {
  HeapArena arena;
  const StatusOr<Module*> module = Refined(text, inputs, arena);
  return module.ok() ? Print(**module) : arrays::Concat({module.status()});
}

#define EXPECT_HAS(text, part) \
  EXPECT_NE((text).find(part), std::string::npos) << (text) << "\nlacks " << (part)

constexpr float kX[] = {1, 2, 4};
constexpr int64_t kThree[] = {3};

TEST(RefinementTest, ProgramsGiveTheirValuesOnBothEnginesAndAfterPrinting) {
  for (const Case& test : Cases()) {
    SCOPED_TRACE(test.name);
    HeapArena arena;
    const StatusOr<Module*> symbolic = ParseModule(test.text, arena);
    ASSERT_TRUE(symbolic.ok()) << symbolic.status().message();
    EXPECT_TRUE(NeedsRefinement(**symbolic));
    const std::string printed = Print(**symbolic);
    const StatusOr<Module*> module = Refined(printed, {{kThree}}, arena);
    ASSERT_TRUE(module.ok()) << module.status().message();
    EXPECT_FALSE(NeedsRefinement(**module));
    const StatusOr<Literal> result =
        EvaluateModule(**module, {{*Shape::Array(arena, ElementType::kF32, kThree), kX}}, arena);
    ASSERT_TRUE(result.ok()) << result.status().message();
    std::vector<double> got;
    for (int i = 0; i < result->shape().element_count(); ++i) got.push_back(result->GetDouble(i));
    EXPECT_EQ(got, test.want);

    HeapArena persistent;
    const auto program = Compile(test.text, {.input_shapes = {{kThree}}}, arena, persistent);
    ASSERT_TRUE(program.ok()) << program.status().message();
    std::vector<float> y((*program)->outputs()[0].shape.element_count());
    DimVector dims;
    const Status status = (*program)->Run(
        {{kX, sizeof(kX), kThree}}, {{y.data(), y.size() * sizeof(float), &dims}}, arena.Release());
    ASSERT_TRUE(status.ok()) << status.message();
    EXPECT_EQ(std::vector<double>(y.begin(), y.begin() + Product(dims)), test.want);
  }
}

TEST(RefinementTest, RunningOutOfMemoryIsReported) {
  for (const Case& test : Cases()) {
    const auto attempt = [&](Arena& arena) {
      return Refined(test.text, {{kThree}}, arena).status();
    };
    EXPECT_EQ(SweepAllocations(attempt, 1 << 18).value_or(""), "") << test.name;
  }
}

TEST(RefinementTest, ADamagedModuleIsRefinedOrRefused) {
  HeapArena arena(1 << 18);
  for (const Case& test : Cases()) {
    arena.Release();
    const std::string hlo = Print(**ParseModule(test.text, arena));
    for (size_t i = 0; i < hlo.size(); ++i) {
      if (hlo[i] < '0' || hlo[i] > '9') continue;
      arena.Release();
      const std::string damaged = std::string(hlo).replace(i, 1, i % 2 == 0 ? "7" : "-1");
      EXPECT_NE(Refined(damaged, {{kThree}}, arena).status().code(), StatusCode::kInternal)
          << damaged;
    }
  }
}

TEST(RefinementTest, AnAssertionGivesItsMessage) {
  const std::string text = Program("!q", R"(%two = stablehlo.constant dense<2> : !i
      %rest = stablehlo.remainder %n, %two : !i
      %even = stablehlo.compare LT, %rest, %two : (!i, !i) -> !p
      %short = stablehlo.compare LE, %n, %two : (!i, !i) -> !p
      stablehlo.custom_call @shape_assertion(%even) {error_message = "never"} : (!p) -> ()
      stablehlo.custom_call @shape_assertion(%short, %two, %n) {error_message = "\22n\22 is {1}, above {0} {9}"} : (!p, !i, !i) -> ()
      %y = stablehlo.abs %x : !q)");
  EXPECT_EQ(Outcome(text, {{kThree}}),
            "INVALID_ARGUMENT: shape_assertion (line 12): \"n\" is 3, above 2 {9}");
  EXPECT_EQ(Outcome(text, {{{2}}}).find("custom-call"), std::string::npos);
}

TEST(RefinementTest, ADimensionVariableNeedsItsValue) {
  const std::string text = std::string(kTypes) + R"(func.func @main(%n: !i, %x: !q) -> !q {
      %size = stablehlo.reshape %n : (!i) -> !i1
      %a = stablehlo.dynamic_iota %size, dim = 0 : (!i1) -> !q
      %y = stablehlo.add %a, %x : !q
      return %y : !q })";
  EXPECT_HAS(Outcome(text, {{.values = {3}}, {kThree}}), "f32[3] iota()");
  EXPECT_HAS(Outcome(text, {{}, {kThree}}),
             "FAILED_PRECONDITION: dynamic_iota (line 3): operand 0 is not known");
  EXPECT_HAS(Outcome(text, {{.values = {4}}, {kThree}}),
             "add %y (line 4): operand 1 is f32[3], which does not fit");
  EXPECT_HAS(Outcome(text, {{.values = {-1}}, {kThree}}), "have a negative size");
  EXPECT_HAS(Outcome(text, {{.values = {int64_t{1} << 40}}, {kThree}}),
             "cannot be a dimension variable");
  EXPECT_HAS(Outcome(text, {{.values = {3}}}), "its actual dimensions must be given");
  EXPECT_HAS(Outcome(text, {{.values = {3}}, {{3, 1}}}), "cannot have the dimensions {3,1}");
  EXPECT_HAS(Outcome(text, {{.values = {3}}, {kThree}, {}}), "the module takes only 2");
}

TEST(RefinementTest, CallsKeepTheirTargetsAndAnnotations) {
  const std::string hlo = Outcome(Program("!q", R"(%twice = stablehlo.add %size, %size : !i1
      %a = stablehlo.custom_call @grow(%x, %twice) {indices_of_shape_operands = dense<1> : tensor<1xi64>, backend_config = "c"} : (!q, !i1) -> !q
      %state = stablehlo.constant dense<[1, 2]> : tensor<2xui64>
      %r:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%state, %twice) {rng_algorithm = #stablehlo<rng_algorithm PHILOX>} : (tensor<2xui64>, !i1) -> (tensor<2xui64>, tensor<?xui32>)
      %b = stablehlo.bitcast_convert %r#1 : (tensor<?xui32>) -> !q
      %c = stablehlo.add %a, %b : !q loc("sum")
      %y = stablehlo.custom_call @Sharding(%c) {mhlo.sharding = "{replicated}"} : (!q) -> !q)"),
                                  {{kThree}});
  for (const char* part :
       {R"(f32[6] custom-call(x), )", R"(custom_call_target="grow")", R"(backend_config="c")",
        "rng_philox", "u32[6]", R"(op_name="sum")", "sharding={replicated}"}) {
    EXPECT_HAS(hlo, part);
  }
}

TEST(RefinementTest, DonationsWaitForTheirSizes) {
  const std::string text = std::string(kTypes) +
                           R"(func.func @main(%x: !q {tf.aliasing_output = 0 : i32}, %y: !q) -> !q {
      %z = stablehlo.abs %y : !q return %z : !q })";
  EXPECT_HAS(Outcome(text, {{kThree}, {kThree}}), "input_output_alias");
  EXPECT_EQ(Outcome(text, {{{2}}, {kThree}}).find("input_output_alias"), std::string::npos);
}

TEST(RefinementTest, InliningIsLimited) {
  std::string text = std::string(kTypes) + "func.func private @f0(%x: !q) -> !q { return %x : !q }";
  for (int i = 1; i <= 40; ++i) {
    const std::string call = "call @f" + std::to_string(i - 1);
    text += "func.func " + (i == 40 ? "@main" : "private @f" + std::to_string(i)) +
            "(%x: !q) -> !q { %a = " + call + "(%x) : (!q) -> !q %b = " + call +
            "(%a) : (!q) -> !q return %b : !q }";
  }
  EXPECT_HAS(Outcome(text, {{kThree}}), "above the limit");
}

TEST(RefinementTest, ElementwiseProgramsNeedNoSizes) {
  const std::string text =
      std::string(kTypes) +
      "func.func @main(%x: !q) -> !q { %y = chlo.square %x : !q -> !q return %y : !q }";
  HeapArena scratch;
  HeapArena persistent;
  const auto program = Compile(text, {.lower = {.max_elements = 8}}, scratch, persistent);
  ASSERT_TRUE(program.ok()) << program.status().message();
  float y[3] = {};
  DimVector dims;
  ASSERT_TRUE(
      (*program)->Run({{kX, sizeof(kX), kThree}}, {{y, sizeof(y), &dims}}, scratch.Release()).ok());
  EXPECT_EQ(y[2], 16);
}

// With 100 rows, the hidden layer is large enough to be worth splitting.
TEST(RefinementTest, OtherSizesShareThePackedWeights) {
  const std::string text = R"(!x = tensor<?x64xf32> !h = tensor<?x1024xf32>
    !up = tensor<64x1024xf32> !down = tensor<1024x64xf32>
    func.func @main(%up: !up, %down: !down, %x: !x) -> !x {
      %a = stablehlo.dot_general %x, %up, contracting_dims = [1] x [0] : (!x, !up) -> !h
      %b = stablehlo.abs %a : !h
      %y = stablehlo.dot_general %b, %down, contracting_dims = [1] x [0] : (!h, !down) -> !x
      return %y : !x })";
  const std::vector<float> ones(size_t{64} * 1024, 1);
  const InputArray weight = {ones.data(), ones.size() * sizeof(float)};
  HeapArena shared;
  WeightStore store(shared);
  for (const int64_t rows : {32, 1, 2, 7, 100}) {
    HeapArena scratch;
    HeapArena persistent;
    const auto program = Compile(text,
                                 {.weights = {weight, weight},
                                  .input_shapes = {{{rows, 64}}},
                                  .lower = {.weight_store = &store}},
                                 scratch, persistent);
    ASSERT_TRUE(program.ok()) << program.status().message();
    EXPECT_LT(shared.used_bytes() + persistent.used_bytes(), 2.1 * weight.bytes) << rows;
    const std::vector<float> x(rows * 64, 2);
    std::vector<float> y(x.size());
    ASSERT_TRUE((*program)
                    ->Run({{x.data(), x.size() * sizeof(float)}},
                          {{y.data(), y.size() * sizeof(float)}}, scratch.Release())
                    .ok());
    EXPECT_EQ(y, std::vector<float>(y.size(), 2 * 64 * 1024));
  }
}

}  // namespace
}  // namespace picohlo::test
