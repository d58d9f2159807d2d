#include "hlo/shapes/verifier.h"

#include <cstddef>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/shapes/shape_inference.h"
#include "hlo/text/parser.h"

namespace picohlo {
namespace {

// Text cannot spell most of these faults, so each test breaks a module that was sound.
class VerifierTest : public testing::Test {
 protected:
  void SetUp() override {
    const StatusOr<Module*> parsed = ParseHlo(R"(
      inner { ROOT x = f32[2] parameter(0) }
      outer { x = f32[2] parameter(0)  ROOT c = f32[2] call(x), to_apply=inner }
      ENTRY main {
        a = f32[2] parameter(0)
        b = f32[3] parameter(1)
        n = f32[2] negate(a)
        less = pred[2] compare(a, n), direction=LT
        call = f32[2] call(n), to_apply=outer
        ROOT t = (f32[2], f32[2]) tuple(n, call)
      })",
                                              arena_);
    ASSERT_TRUE(parsed.ok()) << parsed.status().message();
    module_ = *parsed;
  }

  Instruction* Named(std::string_view name) const {
    for (const Computation* computation : module_->computations()) {
      for (Instruction* instruction : computation->instructions()) {
        if (instruction->name() == name) return instruction;
      }
    }
    return nullptr;
  }

  void ExpectRefusal(const std::string& reason) const {
    const Status status = Verify(*module_);
    EXPECT_EQ(status.code(), StatusCode::kInvalidArgument);
    EXPECT_NE(std::string(status.message()).find(reason), std::string::npos) << status.message();
  }

  std::vector<std::byte> bytes_ = std::vector<std::byte>(1 << 20);
  Arena arena_{bytes_};
  Module* module_ = nullptr;
};

TEST_F(VerifierTest, RefusesAUseBeforeItsDefinition) {
  module_->entry()->MoveBefore(Named("less"), Named("n"));
  ExpectRefusal("compare %less (line 8): operand 1 is not defined before it");
}

TEST_F(VerifierTest, RefusesAnOperandOfAnotherComputation) {
  Named("n")->SetOperand(0, Named("x"));
  ExpectRefusal("operand 0 is not defined before it in %main");
}

TEST_F(VerifierTest, RefusesRecursion) {
  Named("c")->set_callee(0, Named("c")->parent());
  ExpectRefusal("recursion");
}

TEST_F(VerifierTest, RefusesACallOfTheEntry) {
  module_->set_entry(Named("c")->parent());
  ExpectRefusal("calls the entry");
}

TEST_F(VerifierTest, RefusesAMissingEntryOrRoot) {
  module_->set_entry(nullptr);
  ExpectRefusal("no entry");
  Named("c")->parent()->set_root(Named("n"));
  ExpectRefusal("%outer has no root");
}

TEST_F(VerifierTest, RefusesAGapInTheParameters) {
  const Shape scalar = Shape::Scalar(ElementType::kF32);
  ASSERT_TRUE(
      module_->entry()->Add({Opcode::kParameter, scalar, {}, {attr::kParameterNumber(3)}}).ok());
  ExpectRefusal("%main has no parameter 2");
}

TEST_F(VerifierTest, RefusesARenumberedParameter) {
  ASSERT_TRUE(Named("a")->Set(attr::kParameterNumber(1)).ok());
  ExpectRefusal("is not parameter 1");
}

TEST_F(VerifierTest, RefusesASideEffectThatACallerWouldDrop) {
  Computation& inner = *Named("c")->callee();
  const Instruction* const token = *inner.Add({Opcode::kAfterAll, Shape::Token()});
  ASSERT_TRUE(inner.Add({Opcode::kOutfeed, token->shape(), {inner.root(), inner.last()}}).ok());
  ExpectRefusal("side effect");
}

TEST_F(VerifierTest, RefusesStrayAndMalformedAttributes) {
  ASSERT_TRUE(Named("less")->Set(attr::kDirection(static_cast<Comparison>(6))).ok());
  ExpectRefusal("direction is malformed");
  ASSERT_TRUE(Named("n")->Set(attr::kIndex(1)).ok());
  ExpectRefusal("takes no attribute index");
}

TEST_F(VerifierTest, CountsOperandsAndCallees) {
  Computation& entry = *module_->entry();
  Instruction* a = Named("a");
  Instruction* add = *entry.Add({Opcode::kAdd, a->shape(), {a}});
  ExpectRefusal("has 1 operands, expected 2");
  entry.Remove(add);
  ASSERT_TRUE(entry.Add({Opcode::kWhile, a->shape(), {a}, {}, {Named("c")->callee()}}).ok());
  ExpectRefusal("calls 1 computations, expected 2");
}

TEST_F(VerifierTest, ChecksAliases) {
  module_->aliases.push_back({0, 0});
  EXPECT_TRUE(Verify(*module_).ok());
  module_->aliases.push_back({0, 1});
  ExpectRefusal("result leaf 0 is named twice");
  module_->aliases.back() = {1, 0};
  ExpectRefusal("parameter leaf 0 is named twice");
  module_->aliases.back() = {1, 2};
  ExpectRefusal("no parameter leaf 2");
  module_->aliases.back() = {1, 1};
  ExpectRefusal("one known size");
}

TEST_F(VerifierTest, InfersAShapeThatIsMissingOrStale) {
  Instruction* tuple = Named("t");
  const Shape right = tuple->shape();
  tuple->set_shape(Shape());
  EXPECT_TRUE(*InferShape(*tuple, arena_) == right);
  ExpectRefusal("expected (f32[2], f32[2])");
  tuple->set_shape(right);
  tuple->SetOperand(1, Named("b"));
  const Shape changed = *InferShape(*tuple, arena_);
  EXPECT_TRUE(changed.elements() == List<Shape>({right.element(0), Named("b")->shape()}));
}

TEST_F(VerifierTest, ReportsAFullArena) {
  arena_.FailAllocation(arena_.allocation_count() + 1);
  EXPECT_EQ(Verify(*module_).code(), StatusCode::kResourceExhausted);
}

TEST_F(VerifierTest, LimitsTheTupleElementsThatAShortTextCanMove) {
  std::string text = "t0 = f32[] constant(0)\n";
  for (int i = 1; i <= 15; ++i) {
    const std::string half = "t" + std::to_string(i - 1);
    text.append("t" + std::to_string(i)).append(" = tuple(" + half).append(", " + half + ")\n");
  }
  EXPECT_TRUE(ParseHlo(text, arena_).ok());
  for (int i = 0; i < 512; ++i) text += "c" + std::to_string(i) + " = copy(t15)\n";
  const std::string message = ParseHlo(text, arena_).status().message();
  EXPECT_NE(message.find("tuple elements"), std::string::npos) << message;
}

TEST_F(VerifierTest, LimitsWhatCallsExpandTo) {
  const auto doubling = [](int depth) {
    std::string text = "c0 { ROOT x = f32[] constant(1) }\n";
    for (int i = 1; i <= depth; ++i) {
      const std::string call = " = f32[] call(), to_apply=c" + std::to_string(i - 1);
      text += "c" + std::to_string(i) + " { x" + call;
      text += " y" + call + " }\n";
    }
    return text;
  };
  EXPECT_TRUE(ParseHlo(doubling(15), arena_).ok());
  for (const int depth : {16, kMaxCallDepth - 1}) {
    const std::string message = ParseHlo(doubling(depth), arena_).status().message();
    EXPECT_NE(message.find("with its calls expanded"), std::string::npos) << message;
  }
}

TEST_F(VerifierTest, LimitsTheDepthOfCalls) {
  const auto nested = [](int depth) {
    std::string text = "c1 { ROOT x = f32[] constant(1) }\n";
    for (int i = 2; i <= depth; ++i) {
      text += "c" + std::to_string(i) + " { ROOT x = f32[] call(), to_apply=c";
      text += std::to_string(i - 1) + " }\n";
    }
    return text;
  };
  EXPECT_TRUE(ParseHlo(nested(kMaxCallDepth), arena_).ok());
  const std::string message = ParseHlo(nested(kMaxCallDepth + 1), arena_).status().message();
  EXPECT_NE(message.find("limit of 64"), std::string::npos) << message;
}

}  // namespace
}  // namespace picohlo
