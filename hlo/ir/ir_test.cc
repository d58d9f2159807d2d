#include <algorithm>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/ir/module.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

constexpr Shape kScalar = Shape::Scalar(ElementType::kF32);

TEST(OpTableTest, FindsEachOpcodeByItsName) {
  for (int i = 0; i < kOpcodeCount; ++i) {
    const auto opcode = static_cast<Opcode>(i);
    EXPECT_TRUE(OpcodeNamed(Name(opcode)) == opcode) << Name(opcode);
    EXPECT_LE(Info(opcode).required_attributes, Info(opcode).attribute_count) << Name(opcode);
  }
  for (const char* name : {"", "ad", "add-", "zzz"}) EXPECT_FALSE(OpcodeNamed(name)) << name;
  EXPECT_TRUE(Info(Opcode::kAnd).Accepts(ElementType::kPred));
  EXPECT_FALSE(Info(Opcode::kAnd).Accepts(ElementType::kF32));
}

class IrTest : public testing::Test {
 protected:
  Instruction* Add(const char* name, List<Instruction*> operands = {},
                   List<Attribute> attributes = {}) {
    Instruction* added = *main_->Add({Opcode::kCustomCall, kScalar, operands, attributes});
    added->set_name(name);
    return added;
  }

  StatusOr<Instruction*> Parameter(int64_t number) {
    return main_->Add({Opcode::kParameter, kScalar, {}, {attr::kParameterNumber(number)}});
  }

  // The names in order, having checked the backward links.
  std::string Order() const {
    std::string forward;
    std::string backward;
    for (const Instruction* each : main_->instructions()) forward += each->name();
    for (const Instruction* each : main_->reversed_instructions()) backward.insert(0, each->name());
    EXPECT_EQ(forward, backward);
    EXPECT_EQ(forward.size(), main_->instruction_count());
    return forward;
  }

  // Such as "b0 b1 ", sorted.
  static std::string Uses(const Instruction* value) {
    std::vector<std::string> uses;
    for (const Use* use : value->uses()) {
      uses.push_back(std::string(use->user()->name()) + std::to_string(use->operand_index()) + " ");
    }
    std::sort(uses.begin(), uses.end());
    std::string joined;
    for (const std::string& use : uses) joined += use;
    return joined;
  }

  test::HeapArena arena_;
  Module* module_ = *Module::Create(arena_);
  Computation* main_ = *module_->AddComputation("main");
};

TEST_F(IrTest, KnowsWhichOpcodesItLacks) {
  Add("a");
  const Module& module = main_->module();
  EXPECT_TRUE(module.MayHave({Opcode::kWhile, Opcode::kCustomCall}));
  EXPECT_FALSE(module.MayHave({Opcode::kWhile, Opcode::kParameter}));
  ASSERT_TRUE(Parameter(0).ok());
  EXPECT_TRUE(module.MayHave({Opcode::kParameter}));
}

TEST_F(IrTest, UsesFollowOperands) {
  Instruction* a = Add("a");
  Instruction* b = Add("b", {a, a});
  Instruction* c = Add("c", {a, b});
  EXPECT_EQ(Uses(a), "b0 b1 c0 ");
  EXPECT_EQ(b->sole_user(), c);
  c->SetOperand(0, b);
  EXPECT_EQ(Uses(b), "c0 c1 ");
  EXPECT_EQ(a->sole_user(), nullptr);
  main_->Remove(c);
  EXPECT_FALSE(b->has_uses());
  EXPECT_EQ(c->parent(), nullptr);
  EXPECT_EQ(Order(), "ab");
}

TEST_F(IrTest, ReplacingMovesTheRootAndSparesTheReplacement) {
  Instruction* a = Add("a");
  Instruction* b = Add("b", {a});
  main_->set_root(a);
  EXPECT_EQ(a->sole_user(), nullptr);
  Add("c", {a, a});
  a->ReplaceAllUsesWith(b);
  EXPECT_EQ(Uses(a), "b0 ");
  EXPECT_EQ(Uses(b), "c0 c1 ");
  EXPECT_TRUE(b->is_root());
}

TEST_F(IrTest, ALoopMayRemoveItsCurrentInstruction) {
  for (const char* name : {"a", "b", "c", "d"}) Add(name);
  for (Instruction* each : main_->instructions()) {
    if (each->name() != "c") main_->Remove(each);
  }
  EXPECT_EQ(Order(), "c");
}

TEST_F(IrTest, AttributesAreCopiedSortedAndDroppedAtTheirDefault) {
  int64_t dims[] = {1, 0};
  Instruction* a = Add("a", {},
                       {attr::kIndex(2), attr::kDimensions(dims), attr::kLargest(true),
                        attr::kEpsilon(0.5F), attr::kCustomCallTarget("t")});
  dims[0] = 9;
  EXPECT_TRUE(a->dimensions() == Dims({1, 0}));
  EXPECT_EQ(a->Get(attr::kEpsilon), 0.5F);
  EXPECT_EQ(a->Get(attr::kCustomCallTarget), "t");
  EXPECT_TRUE(a->Get(attr::kLargest));
  EXPECT_EQ(a->Get(attr::kChannelId), -1);
  EXPECT_TRUE(a->Get(attr::kWindow).empty());
  ASSERT_TRUE(a->Set(attr::kIndex(0)).ok());
  ASSERT_TRUE(a->Set(attr::kDimensions({3})).ok());
  EXPECT_TRUE(a->attributes() == List<Attribute>({attr::kCustomCallTarget("t"),
                                                  attr::kDimensions({3}), attr::kEpsilon(0.5F)}));
}

TEST_F(IrTest, AFailedSetChangesNothing) {
  Instruction* a = Add("a", {}, {attr::kDimensions({1})});
  arena_.FailAllocation(arena_.allocation_count() + 1);
  EXPECT_EQ(a->Set(attr::kDimensions({2})).code(), StatusCode::kResourceExhausted);
  EXPECT_TRUE(a->dimensions() == Dims({1}));
}

TEST_F(IrTest, ParametersAreKeptByNumberWithinTheLimit) {
  Instruction* second = *Parameter(1);
  EXPECT_TRUE(main_->parameters() == List<Instruction*>({nullptr, second}));
  EXPECT_STREQ(Parameter(1).status().message(), "parameter number 1 is taken by parameter");
  EXPECT_FALSE(Parameter(-1).ok());
  EXPECT_FALSE(Parameter(kMaxTupleNodes).ok());
  const StatusOr<Instruction*> last = Parameter(kMaxTupleNodes - 1);
  ASSERT_TRUE(last.ok());
  main_->Remove(*last);
  EXPECT_EQ(main_->parameter_count(), 2);
}

TEST_F(IrTest, SideEffectsReachCallers) {
  EXPECT_FALSE(Add("a")->has_side_effect());
  EXPECT_FALSE(main_->has_side_effect());
  Add("b", {}, {attr::kHasSideEffect(true)});
  Computation* caller = *module_->AddComputation("caller");
  ASSERT_TRUE(caller->Add({.opcode = Opcode::kCall, .callees = {main_}}).ok());
  EXPECT_TRUE(caller->has_side_effect());
}

TEST_F(IrTest, SortingPullsOperandsForwardAndRefusesACycle) {
  Instruction* a = Add("a");
  Instruction* b = Add("b", {a});
  Add("c");
  Instruction* d = Add("d", {a});
  b->SetOperand(0, Add("e", {d}));
  ASSERT_TRUE(main_->SortTopologically().ok());
  EXPECT_EQ(Order(), "adebc");
  d->SetOperand(0, b);
  EXPECT_STREQ(main_->SortTopologically().message(), "custom-call %d depends on itself");
}

TEST_F(IrTest, SortingALongChainNeedsNoDeepStack) {
  Instruction* first = Add("a");
  for (int i = 0; i < 50000; ++i) main_->MoveBefore(Add("b", {main_->first()}), main_->first());
  ASSERT_TRUE(main_->SortTopologically().ok());
  EXPECT_EQ(main_->first(), first);
  EXPECT_EQ(main_->last()->operand(0), main_->last()->previous());
}

TEST_F(IrTest, ComputationsAreInsertedMovedAndRemoved) {
  Computation* a = *module_->AddComputation("a", main_);
  Computation* b = *module_->AddComputation("b");
  module_->MoveBefore(b, a);
  module_->Remove(main_);
  std::string names;
  for (const Computation* each : module_->computations()) names += each->name();
  for (const Computation* each : module_->reversed_computations()) names += each->name();
  EXPECT_EQ(names, "baab");
  EXPECT_EQ(module_->computation_id_limit(), 3);
}

}  // namespace
}  // namespace picohlo
