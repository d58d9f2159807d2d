#include "passes/raising/layer_groups.h"

#include <string>

#include "passes/raising/epilogues.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

class LayerGroupsTest : public PassTest {
 protected:
  LayerGroupsTest() : PassTest({kEpilogueRaising, kLayerGroupRaising}) { weight_count_ = 1; }
};

// Each `$` stands for the images' shape, and each `@` for the attributes of a convolution.
std::string Expand(const std::string& text) {
  std::string expanded;
  for (const char c : text) {
    expanded += c == '$'   ? "f32[1,3,3,2]"
                : c == '@' ? "window={size=1x1}, dim_labels=b01f_01io->b01f"
                           : std::string(1, c);
  }
  return expanded;
}

constexpr char kInputs[] = R"(
  w = f32[1,1,2,2] parameter(0)
  x = $ parameter(1)
  one = f32[] constant(1)
  ones = $ broadcast(one), dimensions={}
)";

std::string Network(const std::string& layers) { return Expand(kInputs + layers); }

TEST_F(LayerGroupsTest, GroupsLayersAndTheActivationBetweenThem) {
  const std::string raised = Expand(R"(
    activation {
      a = $ parameter(0)
      ones = $ parameter(1)
      e = $ exponential(a)
      s = $ add(e, ones)
      ROOT y = $ divide(a, s)
    }
    group {
      x = $ parameter(0)
      w = f32[1,1,2,2] parameter(1)
      ones = $ parameter(2)
      one = f32[] parameter(3)
      a = $ convolution(x, w), @
      b = $ fusion(a, ones), kind=kLoop, calls=activation
      ROOT y = $ reduce-window(b, one), window={size=1x2x2x1 pad=0_0x0_1x0_1x0_0}, to_apply=max
    }
    ENTRY main {)" + std::string(kInputs) +
                                    R"(
      ROOT y = $ layer-group(x, w, ones, one), calls=group
    })");
  ExpectRewrite(Network(R"(
    a = $ convolution(x, w), @
    e = $ exponential(a)
    s = $ add(e, ones)
    b = $ divide(a, s)
    ROOT y = $ reduce-window(b, one), window={size=1x2x2x1 pad=0_0x0_1x0_1x0_0}, to_apply=max)"),
                raised);
  ExpectUnchanged(raised);
}

TEST_F(LayerGroupsTest, TakesTheScalingOfWeightsAndCopiesWhatIsShared) {
  const Module* module = Rewrite(Network(R"(
    half = f32[] constant(0.5)
    halves = f32[1,1,2,2] broadcast(half), dimensions={}
    scaled = f32[1,1,2,2] multiply(w, halves)
    a = $ convolution(x, scaled), @
    ROOT b = $ convolution(a, scaled), @)"));
  ASSERT_NE(module, nullptr);
  const Instruction* group = module->entry()->root();
  ASSERT_TRUE(group->Is(Opcode::kLayerGroup));
  const Instruction* second = group->callee()->root();
  for (const Instruction* layer : {second->operand(0), group->callee()->root()}) {
    ASSERT_TRUE(layer->operand(1)->Is(Opcode::kMultiply));
    EXPECT_TRUE(layer->operand(1)->operand(1)->Is(Opcode::kBroadcast));
  }
}

TEST_F(LayerGroupsTest, AResidualEndsAGroup) {
  const Module* module = Rewrite(Network(R"(
    a = $ convolution(x, w), @
    b = $ convolution(a, w), @
    c = $ add(b, x)
    d = $ convolution(c, w), @
    ROOT e = $ convolution(d, w), @)"));
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kLayerGroup), 2);
}

TEST_F(LayerGroupsTest, LeavesAnImageThatIsUsedAgain) {
  ExpectUnchanged(Network(R"(
    a = $ convolution(x, w), @
    t = $ tanh(a)
    b = $ convolution(t, w), @
    ROOT y = ($, $) tuple(a, b))"));
}

TEST_F(LayerGroupsTest, LeavesAnActivationOfTwoImages) {
  ExpectUnchanged(Network(R"(
    a = $ convolution(x, w), @
    t = $ subtract(a, x)
    ROOT b = $ convolution(t, w), @)"));
}

TEST_F(LayerGroupsTest, LeavesLayersWhoseWeightsAreInputs) {
  weight_count_ = 0;
  ExpectUnchanged(Network(R"(
    a = $ convolution(x, w), @
    ROOT b = $ convolution(a, w), @)"));
}

}  // namespace
}  // namespace picohlo::test
