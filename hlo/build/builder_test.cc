#include "hlo/build/builder.h"

#include <string>

#include "gtest/gtest.h"
#include "hlo/shapes/verifier.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

using enum ElementType;

std::string Spelled(const Instruction* instruction) {
  char buffer[200];
  TextWriter out(buffer, sizeof(buffer));
  return std::string((out << instruction->shape()).text());
}

Instruction* UseEveryHelper(Builder& b) {
  Instruction* x = b.Parameter(0, b.ArrayShape(kF32, {2, 3}));
  Instruction* zero = b.Scalar(kF32, 0);
  Instruction* one = b.ScalarFromBits(kS32, 1);
  Instruction* ramp = b.Iota(x->shape(), 1);
  Instruction* larger = b.Select(b.Compare(x, Comparison::kGt, ramp), x, b.Splat(x->shape(), 2));
  Instruction* corner = b.DynamicSlice(x, {one, one}, {1, 1});
  return b.Tuple({
      b.Convert(b.Transpose(larger, {1, 0}), kS8),
      b.Reduce(b.DynamicUpdateSlice(x, corner, {one, one}), zero, {0}, Opcode::kMaximum),
      b.Concatenate({x, b.SliceInDim(x, 1, 0, 2)}, 1),
      b.Pad(b.Reshape(x, {6}), zero, {PadDim{1, 2, 1}}),
      b.Broadcast(b.Integers(kS16, {4, 5}), {2, 7}, {0}),
  });
}

class BuilderTest : public testing::Test {
 protected:
  BuilderTest() { module_->set_entry(b_.computation()); }
  Instruction* Matrix() { return b_.Parameter(0, b_.ArrayShape(kF32, {2, 3})); }

  test::HeapArena arena_{1 << 18};
  Module* module_ = *Module::Create(arena_);
  Builder b_{*module_->AddComputation("main")};
};

TEST_F(BuilderTest, InfersShapes) {
  Instruction* root = UseEveryHelper(b_);
  ASSERT_TRUE(b_.SetRoot(root).ok()) << b_.status().message();
  EXPECT_EQ(Spelled(root), "(s8[3,2], f32[3], f32[2,5], f32[14], s16[2,7])");
  EXPECT_TRUE(Verify(*module_).ok());
}

TEST_F(BuilderTest, AnyAllocationMayFail) {
  const auto fault = test::SweepAllocations(
      [](Arena& arena) -> Status {
        PICOHLO_ASSIGN_OR_RETURN(Module* const module, Module::Create(arena));
        PICOHLO_ASSIGN_OR_RETURN(Computation* const main, module->AddComputation("main"));
        Builder b(main);
        return b.SetRoot(UseEveryHelper(b));
      },
      1 << 16);
  EXPECT_EQ(fault.value_or(""), "");
}

TEST_F(BuilderTest, ConstantsHoldTheirValues) {
  EXPECT_EQ(b_.Scalar(kBf16, 1.5)->literal().GetDouble(), 1.5);
  EXPECT_EQ(b_.ScalarFromBits(kF16, 0xc000)->literal().GetDouble(), -2);
  EXPECT_EQ(b_.Integers(kS4, {1, -2})->literal().GetInteger(1), -2);
}

TEST_F(BuilderTest, AddsNothingWhereNothingWouldChange) {
  Instruction* x = Matrix();
  EXPECT_EQ(b_.Convert(x, kF32), x);
  EXPECT_EQ(b_.Reshape(x, {2, 3}), x);
  EXPECT_EQ(b_.Transpose(x, {0, 1}), x);
  EXPECT_EQ(b_.Broadcast(x, {2, 3}, {0, 1}), x);
  EXPECT_EQ(b_.computation()->instruction_count(), 1);
  EXPECT_EQ(b_.Element(b_.Tuple({x}), 0), x);
}

TEST_F(BuilderTest, TheFirstErrorSticksAndLeavesNoTrace) {
  Instruction* x = Matrix();
  EXPECT_EQ(b_.Reshape(x, {5}), module_->poison());
  const std::string message = b_.status().message();
  EXPECT_TRUE(message.starts_with("reshape: ")) << message;
  EXPECT_EQ(UseEveryHelper(b_), module_->poison());
  EXPECT_EQ(b_.SetRoot(x).message(), message);
  EXPECT_EQ(b_.computation()->root(), nullptr);
  EXPECT_EQ(b_.computation()->instruction_count(), 1);
  EXPECT_FALSE(x->has_uses());
}

TEST_F(BuilderTest, RefusesValuesOfOtherComputationsAndBuilders) {
  Instruction* x = Matrix();
  Builder other(b_.computation());
  EXPECT_EQ(other.Replace(x, module_->poison()).code(), StatusCode::kInternal);
  EXPECT_EQ(b_.Callee("closure", [&](Builder& inner) { return inner.Add(x, x); }), nullptr);
  EXPECT_STREQ(b_.status().message(), "add: an operand is not of this computation");
}

TEST_F(BuilderTest, ARewriteTakesThePlaceAndSourceOfWhatItReplaces) {
  Instruction* x = Matrix();
  Instruction* old = b_.Transpose(x, {1, 0});
  old->set_source("f/transpose");
  old->set_line(4);
  ASSERT_TRUE(b_.SetRoot(old).ok());
  Builder b = Builder::Before(old);
  ASSERT_TRUE(b.Replace(old, b.Like(old, {b.Add(x, x)})).ok());
  const Instruction* root = b.computation()->root();
  EXPECT_EQ(root->next(), old);
  EXPECT_TRUE(root->dimensions() == Dims({1, 0}));
  EXPECT_EQ(root->source(), "f/transpose");
  EXPECT_EQ(root->line(), 4);
}

}  // namespace
}  // namespace picohlo
