#include "passes/bounding/bounding.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "interp/reference/evaluator.h"
#include "picohlo.hpp"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"
#include "tools/testing/symbolic/check.h"

namespace picohlo::test {
namespace {

using arrays::Concat;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// The body of a function of %x and %y that gives %r. Their sizes are %n and %m, and [%n] is %size.
std::string Text(const std::string& body, const std::string& result = "!q") {
  return R"(!f = tensor<f32> !i = tensor<i32> !p = tensor<i1> !q = tensor<?xf32> !v = tensor<1xi32>
  func.func @main(%x: !q, %y: !q) -> )" +
         result + R"( {
    %zero = stablehlo.constant dense<0.0> : !f
    %two = stablehlo.constant dense<2> : !i
    %ones = stablehlo.constant dense<1> : !v
    %n = stablehlo.get_dimension_size %x, dim = 0 : (!q) -> !i
    %m = stablehlo.get_dimension_size %y, dim = 0 : (!q) -> !i
    %size = stablehlo.reshape %n : (!i) -> !v
    )" + body +
         "\nreturn %r : " + result + R"( }
  func.func private @sum(%a: !f, %b: !f) -> !f { %c = stablehlo.add %a, %b : !f return %c : !f })";
}

std::string Assert(const std::string& left, const std::string& direction,
                   const std::string& right) {
  const std::string name = left + direction;
  return name + " = stablehlo.compare " + direction + ", " + left + ", " + right +
         " : (!i, !i) -> !p\nstablehlo.custom_call @shape_assertion(" + name + ", " + left + ", " +
         right + R"() {error_message = "expected {0} )" + direction +
         R"( {1}", has_side_effect = true} : (!p, !i, !i) -> ())" + "\n";
}

constexpr char kJoin[] = "%r = stablehlo.concatenate %x, %y, dim = 0 : (!q, !q) -> !q\n";
constexpr char kTwice[] = "%twice = stablehlo.multiply %n, %two : !i\n";

// The shapes of the parameters and the result, or the error.
std::string Bounded(const std::string& text, List<DynamicMark> marks,
                    List<InputShape> inputs = {}) {
  HeapArena arena;
  const StatusOr<Module*> module = ParseModule(text, arena);
  const Status status = module.ok() ? BoundShapes(**module, marks, inputs) : module.status();
  if (!status.ok()) return Concat({status});
  std::string shapes;
  for (const Instruction* parameter : (*module)->entry()->parameters()) {
    shapes += Concat({parameter->shape(), " "});
  }
  return shapes + Concat({"-> ", (*module)->entry()->root()->shape()});
}

// What the program, and then the evaluator, say of inputs with these sizes.
std::vector<std::string> Outcomes(const std::string& text, List<DynamicMark> marks, int64_t n,
                                  int64_t m) {
  HeapArena arena;
  HeapArena scratch;
  const StatusOr<const Program*> program = Compile(text, {.dynamic_marks = marks}, scratch, arena);
  if (!program.ok()) return {Concat({program.status()})};
  const float data[16] = {};
  float result[32];
  DimVector dims;
  const Status status =
      (*program)->Run({{data, n * sizeof(float), {n}}, {data, m * sizeof(float), {m}}},
                      {{result, sizeof(result), &dims}}, scratch.Release());
  Module& module = **ParseModule(text, arena);
  EXPECT_TRUE(BoundShapes(module, marks).ok());
  const auto input = [&](int64_t size) {
    return Literal(*Shape::Array(arena, ElementType::kF32, {size}), data);
  };
  return {Concat({status}), Concat({EvaluateModule(module, {input(n), input(m)}, arena).status()})};
}

TEST(BoundShapes, GivesABoundToEveryDimensionWithTheSameVariable) {
  const std::string text = Text(Assert("%m", "EQ", "%n") + kJoin);
  EXPECT_EQ(Bounded(text, {{0, 0, 6}}), "f32[<=6] f32[<=6] -> f32[<=12]");
  EXPECT_EQ(Bounded(text, {{1, 0, 6}}), "f32[<=6] f32[<=6] -> f32[<=12]");
  EXPECT_EQ(Bounded(text, {{1, 0, 6}}, {{{3}}, {{3}}}), "f32[<=6] f32[<=6] -> f32[<=12]");
}

TEST(BoundShapes, SolvesForAVariableFromItsMultiple) {
  const std::string text = Text(kTwice + Assert("%m", "EQ", "%twice") + kJoin);
  EXPECT_EQ(Bounded(text, {{0, 0, 4}}), "f32[<=4] f32[<=8] -> f32[<=12]");
  EXPECT_EQ(Bounded(text, {{1, 0, 9}}), "f32[<=4] f32[<=9] -> f32[<=12]");
  EXPECT_EQ(FindBoundingFault(text, {{1, 0, 9}}, {{{1}, {2}}, {{4}, {8}}}), std::nullopt);
}

TEST(BoundShapes, FixesOtherVariablesByTheInputShapes) {
  EXPECT_EQ(Bounded(Text(kJoin), {{0, 0, 6}}, {{}, {{3}}}), "f32[<=6] f32[3] -> f32[<=9]");
  EXPECT_THAT(Bounded(Text(kJoin), {{0, 0, 6}}), HasSubstr("parameter 1, f32[?], needs a bound"));
}

TEST(BoundShapes, TakesABoundFromAConstraint) {
  const std::string text = Text(Assert("%m", "LT", "%n") + kJoin);
  EXPECT_EQ(Bounded(text, {{0, 0, 6}}), "f32[<=6] f32[<=5] -> f32[<=11]");
}

TEST(BoundShapes, KnowsThatTheTermsOfASizeRiseTogether) {
  const auto count = [](const std::string& body) {
    return Bounded(Text(body + R"(%shape = stablehlo.reshape %k : (!i) -> !v
                                  %r = stablehlo.dynamic_iota %shape, dim = 0 : (!v) -> !q)"),
                   {{0, 0, 1001}, {1, 0, 2}});
  };
  EXPECT_THAT(count("%h = stablehlo.divide %n, %two : !i  %k = stablehlo.subtract %n, %h : !i "),
              HasSubstr("-> f32[<=501]"));
  EXPECT_THAT(count(R"(%h = stablehlo.maximum %n, %two : !i  %g = stablehlo.subtract %h, %two : !i
                       %k = stablehlo.subtract %n, %g : !i )"),
              HasSubstr("-> f32[<=2]"));
  EXPECT_THAT(count("%h = stablehlo.add %n, %two : !i  %k = stablehlo.subtract %h, %n : !i "),
              HasSubstr("-> f32[2]"));
}

TEST(BoundShapes, ChecksAssertionsOnEachRunWithTheirMessages) {
  const std::string text = Text(Assert("%n", "GE", "%two") + Assert("%m", "EQ", "%n") + kJoin);
  EXPECT_THAT(Outcomes(text, {{0, 0, 6}}, 2, 2), testing::ElementsAre("OK", "OK"));
  const auto refuses = [](const char* message) {
    return testing::Each(AllOf(StartsWith("INVALID_ARGUMENT"), HasSubstr(message)));
  };
  EXPECT_THAT(Outcomes(text, {{0, 0, 6}}, 1, 1), refuses("expected 1 GE 2"));
  EXPECT_THAT(Outcomes(text, {{0, 0, 6}}, 3, 5), refuses("expected 5 EQ 3"));
  EXPECT_THAT(Bounded(text, {{0, 0, 1}}), HasSubstr("expected 1 GE 2"));
}

TEST(BoundShapes, ChecksSizesThatMustBeEqualButAreNotKnownToBe) {
  const std::string text = Text("%r = stablehlo.add %x, %y : !q");
  const DynamicMark marks[] = {{0, 0, 6}, {1, 0, 4}};
  EXPECT_EQ(FindBoundingFault(text, marks, {{{1}, {1}}, {{4}, {4}}}), std::nullopt);
  EXPECT_THAT(Outcomes(text, marks, 5, 4), testing::Each(HasSubstr("one size, but has 4 and 5")));
}

TEST(BoundShapes, SeesThroughIdentityCalls) {
  const std::string text = Text(R"(
    %a = stablehlo.custom_call @annotate_device_placement(%x) {has_side_effect = true} : (!q) -> !q
    %b = stablehlo.custom_call @LayoutConstraint(%a, %size)
        {indices_of_shape_operands = dense<1> : tensor<1xi64>} : (!q, !v) -> !q
    %moved = stablehlo.custom_call @MoveToHost(%size) : (!v) -> !v
    %c = stablehlo.dynamic_iota %moved, dim = 0 : (!v) -> !q
    %d = stablehlo.add %b, %c : !q
    %r = stablehlo.concatenate %d, %y, dim = 0 : (!q, !q) -> !q)");
  EXPECT_EQ(FindBoundingFault(text, {{0, 0, 6}, {1, 0, 3}}, {{{1}, {2}}, {{4}, {3}}}),
            std::nullopt);
}

TEST(BoundShapes, ChecksThatASliceFits) {
  const std::string text = Text(R"(%a = stablehlo.slice %x [1:4] : (!q) -> tensor<3xf32>
    %r = stablehlo.concatenate %a, %x, dim = 0 : (tensor<3xf32>, !q) -> !q)");
  EXPECT_THAT(Outcomes(text, {{0, 0, 6}, {1, 0, 1}}, 3, 1), testing::Each(HasSubstr("must fit")));
}

TEST(BoundShapes, TellsHowToExportAStaticDimension) {
  EXPECT_THAT(Bounded("ENTRY e { ROOT x = f32[2,48,8] parameter(0) }", {{0, 1, 48}}),
              AllOf(StartsWith("INVALID_ARGUMENT"),
                    HasSubstr(R"(jax.export.symbolic_shape("2, n, 8"), dtype)).mlir_module())")));
}

TEST(BoundShapes, RefusesMarksThatMeanNothing) {
  const std::string text = Text(kJoin);
  EXPECT_THAT(Bounded(text, {{2, 0, 6}}), HasSubstr("no parameter 2"));
  EXPECT_THAT(Bounded(text, {{0, 1, 6}}), HasSubstr("does not exist"));
  EXPECT_THAT(Bounded(text, {{0, 0}}), HasSubstr("needs a bound from 1"));
  EXPECT_THAT(Bounded("ENTRY e { ROOT x = f32[<=4] parameter(0) }", {{0, 0, 4}}),
              HasSubstr("has a bound already"));
}

TEST(BoundShapes, RefusesByNameWhatCannotBeBounded) {
  const auto expect_refusal = [](const std::string& body, const char* code, const char* op) {
    EXPECT_THAT(Bounded(Text(body), {{0, 0, 70000}, {1, 0, 6}}),
                AllOf(StartsWith(code), HasSubstr(op), HasSubstr("Specialize")));
  };
  const std::string count = "%r = stablehlo.dynamic_iota %k, dim = 0 : (!v) -> !q";
  expect_refusal(R"(%first = stablehlo.slice %x [0:1] : (!q) -> tensor<1xf32>
                    %k = stablehlo.convert %first : (tensor<1xf32>) -> !v )" +
                     count,
                 "FAILED_PRECONDITION", "dynamic_iota");
  expect_refusal("%k = stablehlo.multiply %size, %size : !v " + count, "FAILED_PRECONDITION",
                 "dynamic_iota");
  expect_refusal(
      "%r = stablehlo.real_dynamic_slice %x, %ones, %size, %size : (!q, !v, !v, !v) -> !q",
      "UNIMPLEMENTED", "real_dynamic_slice");
  expect_refusal(R"(%r = stablehlo.custom_call @mine(%x, %size)
                      {indices_of_shape_operands = dense<1> : tensor<1xi64>} : (!q, !v) -> !q)",
                 "UNIMPLEMENTED", "mine");
  expect_refusal(R"(%k = stablehlo.reshape %m : (!i) -> !v
                    %none = stablehlo.constant dense<0> : tensor<1x2xi32>
                    %r = stablehlo.custom_call @stablehlo.dynamic_reduce_window(
                      %x, %zero, %k, %ones, %ones, %ones, %none) {called_computations = [@sum]}
                      : (!q, !f, !v, !v, !v, !v, tensor<1x2xi32>) -> !q)",
                 "UNIMPLEMENTED", "dynamic_reduce_window");
}

TEST(BoundShapes, KeepsShardings) {
  const std::string text = Text(Assert("%m", "EQ", "%n") + R"(
    %a = stablehlo.custom_call @Sharding(%x, %size)
      {indices_of_shape_operands = dense<1> : tensor<1xi64>, mhlo.sharding = "{devices=[2]<=[2]}"}
      : (!q, !v) -> !q
    %r = stablehlo.reduce(%a init: %zero) applies stablehlo.add across dimensions = [0]
      : (!q, !f) -> !f)",
                                "!f");
  HeapArena arena;
  Module& module = **ParseModule(text, arena);
  ASSERT_EQ(Concat({Partition(module, 2, {.dynamic_marks = {{0, 0, 6}}}).status()}), "OK");
  int sums = 0;
  for (const Instruction* op : module.entry()->instructions()) sums += op->Is(Opcode::kAllReduce);
  EXPECT_EQ(sums, 1);
}

TEST(BoundShapes, SurvivesAllocationFailures) {
  const std::string text = Text(kTwice + Assert("%m", "EQ", "%twice") + R"(
    %loop:2 = stablehlo.while(%i = %two, %a = %x) : !i, !q
    cond {
      %more = stablehlo.compare LT, %i, %n : (!i, !i) -> !p
      stablehlo.return %more : !p
    } do {
      %wide = stablehlo.dynamic_pad %a, %zero, %size, %ones, %ones : (!q, !f, !v, !v, !v) -> !q
      %end = stablehlo.add %size, %ones : !v
      %next = stablehlo.real_dynamic_slice %wide, %ones, %end, %ones : (!q, !v, !v, !v) -> !q
      %j = stablehlo.add %i, %two : !i
      stablehlo.return %j, %next : !i, !q
    }
    %r = "stablehlo.case"(%loop#0) ({ stablehlo.return %y : !q }, { stablehlo.return %loop#1 : !q })
      : (!i) -> !q)");
  EXPECT_EQ(Bounded(text, {{0, 0, 5}}), "f32[<=5] f32[<=10] -> f32[<=10]");
  const auto attempt = [&](Arena& arena) -> Status {
    PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseModule(text, arena));
    return BoundShapes(*module, {{0, 0, 5}});
  };
  EXPECT_EQ(SweepAllocations(attempt), std::nullopt);
}

}  // namespace
}  // namespace picohlo::test
