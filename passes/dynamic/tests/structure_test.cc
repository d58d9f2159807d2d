// What the padder builds, and what it refuses.
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/dynamic/size_calls.h"
#include "hlo/shapes/verifier.h"
#include "hlo/text/parser.h"
#include "passes/dce.h"
#include "passes/dynamic/bind_sizes.h"
#include "passes/dynamic/dimension_simplifier.h"
#include "passes/dynamic/padder.h"
#include "passes/dynamic/tests/modules.h"
#include "passes/tuple_simplification.h"
#include "picohlo.hpp"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

// Opcodes and custom-call targets, through first operands and all of a tuple's.
std::string Spine(const Instruction* op) {
  std::string text(op->Is(Opcode::kCustomCall) ? op->Get(attr::kCustomCallTarget)
                                               : Name(op->opcode()));
  if (op->operand_count() == 0) return text;
  for (int i = 0; i < (op->Is(Opcode::kTuple) ? op->operand_count() : 1); ++i) {
    text += (i == 0 ? "(" : ", ") + Spine(op->operand(i));
  }
  return text + ")";
}

class StructureTest : public testing::Test {
 protected:
  Module& Parse(const std::string& body, const std::string& callees = "") {
    text_ = DynamicModule(body, callees);
    const StatusOr<Module*> module = ParseHlo(arena_.CopyText(text_), arena_);
    if (!module.ok()) throw std::runtime_error(module.status().message());
    return **module;
  }

  Status Transform(Module& module) const {
    PICOHLO_RETURN_IF_ERROR(BindSizes(module, bindings_));
    PICOHLO_RETURN_IF_ERROR(PadDynamicDimensions(module, options_).status());
    PICOHLO_RETURN_IF_ERROR(Verify(module));
    PICOHLO_RETURN_IF_ERROR(kTupleSimplification.Run(module).status());
    return EliminateDeadCode(module).status();
  }

  // The root of the padded entry.
  const Instruction* Pad(const std::string& body, const std::string& callees = "") {
    Module& module = Parse(body, callees);
    if (const Status status = Transform(module); !status.ok()) {
      throw std::runtime_error(status.message());
    }
    const auto fault = SweepAllocations([&](Arena& arena) -> Status {
      PICOHLO_ASSIGN_OR_RETURN(Module* const again, ParseHlo(text_, arena));
      return Transform(*again);
    });
    EXPECT_FALSE(fault) << *fault;
    return module.entry()->root();
  }

  StatusCode Refusal(const std::string& body) { return Transform(Parse(body)).code(); }

  static int CountCalls(const Instruction* root, std::string_view target) {
    int count = 0;
    for (const Instruction* op : root->parent()->instructions()) count += IsCallTo(op, target);
    return count;
  }

  HeapArena arena_;
  std::string text_;
  std::vector<SizeBinding> bindings_;
  PadderOptions options_;
};

// Dimension 1 of `x` has the size `n`.
class MaskTest : public StructureTest {
 protected:
  const Instruction* PadOp(const std::string& op, const std::string& callees = "") {
    bindings_ = {{1, 0, 1}};
    options_.slice_dynamic_output = false;
    return Pad("x = f32[4,6]\nn = s32[]\nk = f32[6,4]\nROOT r = " + op, callees);
  }

  static bool IsMask(const Instruction* op) {
    return op->Is(Opcode::kSelect) && Spine(op->operand(0)) == "broadcast(compare(iota))" &&
           Spine(op->operand(0)->operand(0)->operand(1)) == "broadcast(parameter)";
  }
};

TEST_F(MaskTest, OnlyAReducedDimensionIsMasked) {
  EXPECT_TRUE(IsMask(PadOp("reduce(x, zero), dimensions={1}, to_apply=sum")->operand(0)));
  EXPECT_EQ(Spine(PadOp("reduce(x, zero), dimensions={0}, to_apply=sum")), "reduce(parameter)");
}

TEST_F(MaskTest, FeaturesAreMaskedAndABatchIsNot) {
  const Instruction* by_features = PadOp("convolution(x, k), dim_labels=bf_io->bf");
  EXPECT_TRUE(IsMask(by_features->operand(0)));
  EXPECT_TRUE(IsMask(by_features->operand(1)));
  EXPECT_EQ(Spine(PadOp("convolution(x, k), dim_labels=fb_oi->bf")), "convolution(parameter)");
}

TEST_F(MaskTest, AWindowThatSeesNoPaddingHasNoMask) {
  EXPECT_EQ(Spine(PadOp("reduce-window(x, zero), window={size=3x1}, to_apply=sum")),
            "reduce-window(parameter)");
  const Instruction* variadic =
      PadOp("reduce-window(x, x, zero, zero), window={size=3x1}, to_apply=first", R"(first {
    a = f32[] parameter(0)
    b = f32[] parameter(1)
    c = f32[] parameter(2)
    d = f32[] parameter(3)
    ROOT r = tuple(a, b)
  })");
  EXPECT_EQ(Spine(variadic->operand(0)), "parameter");
  EXPECT_EQ(Spine(variadic->operand(1)), "parameter");
}

TEST_F(StructureTest, ADotKeepsItsTypes) {
  const Instruction* root = Pad(R"(a = s8[<=5,7] parameter(0)
    b = s8[7,3] parameter(1)
    ROOT r = s32[<=5,3] dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={0})");
  EXPECT_EQ(Spine(root), "SliceToDynamic(dot(get-tuple-element(PadToStatic(parameter))))");
  EXPECT_EQ(root->operand(0)->type(), ElementType::kS32);
  EXPECT_TRUE(root->operand(0)->shape().is_static());
  EXPECT_EQ(root->operand(0)->operand(0)->type(), ElementType::kS8);
}

TEST_F(StructureTest, OnlyDynamicLeavesOfTheResultAreSliced) {
  EXPECT_EQ(Spine(Pad("x = s32[2<=4]\nt = tuple(x, i1)\nROOT r = tuple(t, i2)")),
            "tuple(tuple(SliceToDynamic(parameter), constant), constant)");
}

TEST_F(StructureTest, ACustomCallMayBringItsSizes) {
  EXPECT_EQ(Spine(Pad("x = f32[3]\nROOT r = f32[<=9] custom-call(x), custom_call_target=\"F\"")),
            "SliceToDynamic(get-tuple-element(PadToStatic(F(parameter))))");
}

class SupportTest : public StructureTest {
 protected:
  static constexpr auto kSameSizes = [](Instruction* call, DimensionSizes& sizes) {
    sizes.Forward(call->operand(0), call);
    return OkStatus();
  };
  static constexpr auto kSupport = [](const Instruction* op) {
    if (op->Is(Opcode::kAbs)) return DynamismSupport::kOptional;
    return IsCallTo(op, "Native") ? DynamismSupport::kRequired : DynamismSupport::kNone;
  };

  SupportTest() {
    options_.inference.custom_call_handler = kSameSizes;
    options_.dynamism_support = kSupport;
  }
};

TEST_F(SupportTest, ConversionsSurroundARunOfOpsThatRequireIt) {
  EXPECT_EQ(Spine(Pad(R"(x = s32[2<=4]
    a = s32[<=4] custom-call(x), custom_call_target="Native"
    b = s32[4] custom-call(a), custom_call_target="Native"
    ROOT r = not(b))")),
            "SliceToDynamic(not(get-tuple-element(PadToStatic(Native(Native("
            "SliceToDynamic(parameter)))))))");
}

TEST_F(SupportTest, TuplesAreConvertedByLeaf) {
  EXPECT_EQ(Spine(Pad(R"(x = s32[2<=4]
    t = tuple(x, i1)
    a = (s32[<=4], s32[]) custom-call(t), custom_call_target="Native"
    b = (s32[<=4], s32[]) custom-call(a), custom_call_target="Native"
    y = get-tuple-element(b), index=0
    ROOT r = not(y))")),
            "SliceToDynamic(not(get-tuple-element(PadToStatic(get-tuple-element(Native(Native("
            "tuple(SliceToDynamic(parameter), constant))))))))");
}

TEST_F(SupportTest, OptionalSupportFollowsTheOperands) {
  EXPECT_EQ(Spine(Pad("x = s32[2<=4]\nROOT r = abs(x)")), "SliceToDynamic(abs(parameter))");
  EXPECT_EQ(Spine(Pad("x = s32[<=4] parameter(0)\nROOT r = abs(x)")),
            "SliceToDynamic(get-tuple-element(PadToStatic(abs(parameter))))");
}

TEST_F(SupportTest, WithNoSupportACallGetsPaddedArrays) {
  EXPECT_EQ(Spine(Pad("x = s32[2<=4]\nROOT r = s32[4] custom-call(x), custom_call_target=\"F\"")),
            "SliceToDynamic(F(parameter))");
}

TEST_F(StructureTest, SizesOfStaticDimensionsBecomeConstants) {
  const Instruction* root = Pad(R"(x = f32[2,7]
    n = get-dimension-size(x), dimensions={1}
    y = set-dimension-size(x, n), dimensions={1}
    m = get-dimension-size(y), dimensions={1}
    ROOT r = add(n, m))");
  ASSERT_EQ(Spine(root), "add(constant)");
  EXPECT_EQ(root->operand(0)->literal().GetInteger(), 7);
  EXPECT_EQ(root->operand(1), root->operand(0));
}

TEST_F(StructureTest, AStaticModuleIsLeftAlone) {
  EXPECT_FALSE(*PadDynamicDimensions(Parse("x = f32[3]\nROOT r = negate(x)")));
}

TEST_F(StructureTest, AnIllegalGetDimensionSizeIsRefused) {
  for (const std::string op : {"u8[] get-dimension-size(x), dimensions={0}",
                               "s32[] get-dimension-size(x), dimensions={1}"}) {
    const std::string text = DynamicModule("x = f32[4]\nROOT r = " + op);
    EXPECT_EQ(Compile(text, {}, arena_, arena_).status().code(), StatusCode::kInvalidArgument);
  }
}

TEST_F(StructureTest, WhatCannotBePaddedIsRefused) {
  EXPECT_EQ(Refusal("x = f32[2<=6]\nROOT r = f32[2,3] reshape(x)"), StatusCode::kInvalidArgument);
  EXPECT_EQ(Refusal("x = c64[2<=4]\nROOT r = fft(x), fft_type=FFT, fft_length={4}"),
            StatusCode::kUnimplemented);
  const std::string call = "x = f32[2<=6]\nROOT r = f32[3] custom-call(x), custom_call_target=";
  EXPECT_EQ(Refusal(call + "\"F\""), StatusCode::kUnimplemented);
  for (const std::string target :
       {"SetBound", "PadToStatic", "SliceToDynamic", "DynamicConvolutionForward",
        "DynamicConvolutionInputGrad", "DynamicConvolutionKernelGrad",
        "DynamicReduceWindowSamePadding", "DynamicSelectAndScatterSamePadding"}) {
    EXPECT_EQ(Refusal(call + "\"" + target + "\""), StatusCode::kInvalidArgument) << target;
  }
}

TEST_F(StructureTest, ABindingMustNameASizeAndADimension) {
  for (const SizeBinding binding : {SizeBinding{0, 0, 0}, {1, 0, 1}, {2, 0, 0}, {1, -1, 0}}) {
    bindings_ = {binding};
    EXPECT_EQ(Refusal("x = f32[4]\nn = s32[]\nROOT r = negate(x)"), StatusCode::kInvalidArgument);
  }
}

TEST_F(StructureTest, ABindingReachesIntoATuple) {
  bindings_ = {{.size_leaf = 1}};
  const Instruction* root =
      Pad("p = (f32[<=4], s32[]) parameter(0)\nROOT r = get-tuple-element(p), index=0");
  EXPECT_EQ(Spine(root), "SliceToDynamic(get-tuple-element(parameter))");
  EXPECT_EQ(root->operand(1)->Get(attr::kIndex), 1);
}

TEST_F(StructureTest, AHugeInputCompiles) {
  Module& module = Parse(R"(x = f32[<=20,<=20,<=20,<=20,<=20,<=20,<=20,<=20] parameter(0)
    ROOT r = reduce(x, lowest), dimensions={0,1,2,3,4,5,6,7}, to_apply=max)");
  HeapArena persistent;
  const Status status = Compile(module, {}, persistent).status();
  EXPECT_TRUE(status.ok()) << status.message();
}

constexpr const char* kTwoSizes = R"(x = s32[<=4] parameter(0)
    y = s32[<=4] parameter(1)
    s = add(x, y)
    ROOT r = multiply(s, y))";

TEST_F(StructureTest, TwoSizesAreCheckedOnce) {
  EXPECT_EQ(CountCalls(Pad(kTwoSizes), kAssertSizes), 1);
}

TEST_F(StructureTest, TheCallerMayBuildTheAssertions) {
  const auto generator = [](Builder& b, const SizeAssertion& assertion) {
    EXPECT_TRUE(assertion.message.starts_with("add %s"));
    b.Op(Shape::Token(), Opcode::kCustomCall, {assertion.holds},
         {attr::kCustomCallTarget("Trap"), attr::kHasSideEffect(true)});
  };
  options_.inference.assertion_generator = generator;
  const Instruction* root = Pad(kTwoSizes);
  EXPECT_EQ(CountCalls(root, "Trap"), 1);
  EXPECT_EQ(CountCalls(root, kAssertSizes), 0);
}

TEST_F(StructureTest, ACompileTimeCheckNeedsOneSize) {
  options_.inference.shape_check = ShapeCheck::kCompileTime;
  EXPECT_EQ(Refusal(kTwoSizes), StatusCode::kInvalidArgument);
  const std::string packed = R"(x = f32[4]
    n = s32[]
    v = s32[1] broadcast(n), dimensions={}
    m = s32[] reshape(v)
    a = set-dimension-size(x, n), dimensions={0}
    b = set-dimension-size(x, m), dimensions={0}
    ROOT r = add(a, b))";
  EXPECT_EQ(Refusal(packed), StatusCode::kInvalidArgument);
  Module& module = Parse(packed);
  EXPECT_TRUE(*SimplifyDimensions(module));
  EXPECT_TRUE(Transform(module).ok());
}

TEST_F(StructureTest, ASizeKeepsItsIdentityThroughReshapesAndWindows) {
  options_.inference.shape_check = ShapeCheck::kCompileTime;
  EXPECT_EQ(Refusal(R"(x = f32[<=6,4] parameter(0)
    flat = f32[<=24] reshape(x)
    back = f32[<=6,4] reshape(flat)
    same = reduce-window(back, zero), window={size=3x1 pad=1_1x0_0}, to_apply=sum
    a = reduce-window(same, zero), window={size=2x1 stride=2x1}, to_apply=sum
    b = reduce-window(x, lowest), window={size=2x1 stride=2x1}, to_apply=max
    ROOT r = add(a, b))"),
            StatusCode::kOk);
}

TEST_F(StructureTest, InferenceNamesTheSizes) {
  Module& module = Parse(R"(x = f32[3,4]
    n = s32[]
    y = f32[3,4] set-dimension-size(x, n), dimensions={1}
    t = f32[4,3] transpose(y), dimensions={1,0}
    ROOT r = tuple(x, t))");
  DimensionSizes sizes(arena_);
  ASSERT_TRUE(InferDimensions(module, {}, sizes).ok());
  const Instruction* root = module.entry()->root();
  EXPECT_EQ(sizes.Of(root, 0).dynamic_dims(), 0U);
  EXPECT_EQ(sizes.Of(root, 1).dynamic_dims(), 1U);
  EXPECT_EQ(sizes.Of(root, 1)[0], module.entry()->parameter(1));
}

TEST_F(StructureTest, TheSimplifierUnpacksSizes) {
  Module& module = Parse(R"(n = s32[]
    v = s32[2]
    one = s32[1] reshape(n)
    inner = concatenate(v, one), dimensions={0}
    outer = concatenate(inner, v), dimensions={0}
    picked = slice(outer), slice={[2:3]}
    same = s32[1] reshape(picked)
    scalar = s32[] reshape(same)
    ROOT r = s32[] convert(scalar))");
  EXPECT_TRUE(*SimplifyDimensions(module));
  EXPECT_EQ(module.entry()->root(), module.entry()->parameter(0));
}

TEST_F(StructureTest, TheSimplifierDoesNotTrustADeclaredShape) {
  Module& module = Parse(R"(v = s32[2]
    short = s32[2] set-dimension-size(v, i1), dimensions={0}
    both = s32[4] concatenate(short, v), dimensions={0}
    ROOT r = s32[2] slice(both), slice={[2:4]})");
  ASSERT_TRUE(SimplifyDimensions(module).ok());
  EXPECT_TRUE(module.entry()->root()->Is(Opcode::kSlice));
}

class RunTest : public StructureTest {
 protected:
  // Of a module from s32[<=4] parameters to one such result; parameter i is 1, 2... of sizes[i].
  std::string Result(const std::string& body, const std::vector<int64_t>& sizes,
                     ShapeCheck check = ShapeCheck::kRunTime) {
    const StatusOr<const Program*> program = Compile(Parse(body), {.shape_check = check}, arena_);
    if (!program.ok()) throw std::runtime_error(program.status().message());
    const int32_t values[] = {1, 2, 3, 4, 5};
    std::vector<InputArray> inputs;
    inputs.reserve(sizes.size());
    for (const int64_t& size : sizes)
      inputs.push_back({values, size * sizeof(int32_t), {&size, 1}});
    int32_t result[4] = {};
    DimVector dims;
    std::vector<std::byte> workspace((*program)->workspace_bytes());
    const Status status = (*program)->Run(inputs, {{result, sizeof(result), &dims}}, workspace);
    if (!status.ok()) return std::string(StatusCodeName(status.code())) + ": " + status.message();
    std::string text;
    for (int i = 0; i < dims[0]; ++i) text += std::to_string(result[i]) + " ";
    return text;
  }

  static bool IsInvalid(const std::string& result, const std::string& ending) {
    return result.starts_with("INVALID_ARGUMENT") && result.ends_with(ending);
  }
};

TEST_F(RunTest, DifferentSizesFailUnlessIgnored) {
  EXPECT_EQ(Result(kTwoSizes, {2, 2}), "2 8 ");
  EXPECT_PRED2(IsInvalid, Result(kTwoSizes, {3, 2}), "3 and 2");
  EXPECT_EQ(Result(kTwoSizes, {3, 2}, ShapeCheck::kIgnore), "2 8 ");
  EXPECT_EQ(Result(kTwoSizes, {3, 1}, ShapeCheck::kIgnore), "2 3 4 ");
  EXPECT_PRED2(IsInvalid, Result(kTwoSizes, {5, 5}), "");
}

TEST_F(RunTest, ASizeOutOfRangeFailsInEveryMode) {
  const std::string body = R"(x = s32[<=4] parameter(0)
    n = get-dimension-size(x), dimensions={0}
    thrice = multiply(n, i3)
    m = subtract(thrice, i2)
    ROOT r = set-dimension-size(x, m), dimensions={0})";
  EXPECT_EQ(Result(body, {1}), "1 ");
  EXPECT_PRED2(IsInvalid, Result(body, {0}), "-2 and 4");
  EXPECT_PRED2(IsInvalid, Result(body, {3}, ShapeCheck::kIgnore), "7 and 4");
}

TEST_F(RunTest, PaddingIsNeverRead) {
  const std::string body = R"(x = s32[<=4] parameter(0)
    third = slice(x), slice={[2:3]}
    scalar = s32[] reshape(third)
    all = s32[4] broadcast(scalar), dimensions={}
    ROOT r = add(x, all))";
  EXPECT_EQ(Result(body, {3}), "4 5 6 ");
  EXPECT_PRED2(IsInvalid, Result(body, {2}), "2 and 3");
}

}  // namespace
}  // namespace picohlo::test
