#include "passes/raising/gelu.h"

#include <string>

#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

class GeluRaisingTest : public PassTest {
 protected:
  GeluRaisingTest() : PassTest({kGeluRaising}) {
    tolerance_ = {.absolute = 5e-7, .relative = 4e-5};
  }
};

std::string Splat(const std::string& name, const std::string& number, const std::string& shape) {
  return name + ".0 = " + shape.substr(0, shape.find('[')) + "[] constant(" + number + ")\n" +
         name + " = " + shape + " broadcast(" + name + ".0), dimensions={}\n";
}

// The product of `x` and `halved` is the GELU.
std::string TanhForm(const std::string& shape = "f32[256]", const std::string& cubic = "0.044715") {
  return "x = " + shape + " parameter(0)\n" + Splat("half", "0.5", shape) +
         Splat("one", "1", shape) + Splat("cubic", cubic, shape) +
         Splat("slope", "0.7978846", shape) + R"(
    square = multiply(x, x)
    cube = multiply(square, x)
    small = multiply(cubic, cube)
    inner = add(x, small)
    u = multiply(inner, slope)
    t = tanh(u)
    gate = add(one, t)
    halved = multiply(gate, half)
  )";
}

std::string ExactForm(const std::string& root) {
  return "x = f32[4,64] parameter(0)\n" + Splat("half", "0.5", "f32[4,64]") +
         Splat("root", root, "f32[4,64]") + R"(
    negated = negate(x)
    z = multiply(negated, root)
    gate = erfc(z)
    halved = multiply(half, x)
    ROOT y = multiply(halved, gate))";
}

constexpr char kProduct[] = "ROOT y = multiply(x, halved)";

TEST_F(GeluRaisingTest, RaisesTheFormWithTanh) {
  ExpectRewrite(TanhForm() + kProduct, "ROOT g = gelu(x), approximate=true");
}

TEST_F(GeluRaisingTest, RaisesTheFormWithErfc) {
  ExpectRewrite(ExactForm("0.70710677"), "ROOT g = gelu(x)");
}

// The ops as written round too often to be compared, so this compares the forms alone.
TEST_F(GeluRaisingTest, RoundsAGeluInHalfPrecisionOnce) {
  for (const std::string shape : {"bf16[256]", "f16[256]"}) {
    Module* got = Parse(TanhForm(shape) + kProduct);
    const Module* want = Parse("x = " + shape + R"( parameter(0)
      wide = f32[256] convert(x)
      g = gelu(wide), approximate=true
      ROOT y = )" + shape + " convert(g)");
    ASSERT_TRUE(got != nullptr && want != nullptr && WidenGelu(*got).ok() && RaiseGelu(*got).ok());
    EXPECT_EQ(Outline(*got), Outline(*want));
    got = Parse(TanhForm(shape, "0.044") + kProduct);
    ASSERT_NE(got, nullptr);
    EXPECT_FALSE(*WidenGelu(*got));
  }
}

TEST_F(GeluRaisingTest, LeavesNoDeadOps) {
  const Module* module = Rewrite(TanhForm() + kProduct);
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(module->entry()->instruction_count(), 2);
}

TEST_F(GeluRaisingTest, LeavesOtherConstants) {
  ExpectUnchanged(TanhForm("f32[256]", "0.0447") + kProduct);
  ExpectUnchanged(ExactForm("0.707"));
}

TEST_F(GeluRaisingTest, LeavesSmallAndDynamicArraysAndOtherTypes) {
  for (const char* shape : {"f32[255]", "f32[<=256]", "f64[256]"}) {
    ExpectUnchanged(TanhForm(shape) + kProduct);
  }
}

TEST_F(GeluRaisingTest, LeavesOpsThatSomethingElseNeeds) {
  ExpectUnchanged(TanhForm() + "y = multiply(x, halved)  ROOT both = tuple(y, t)");
}

TEST_F(GeluRaisingTest, LeavesOpsThatHaveASharding) {
  ExpectUnchanged(TanhForm() + kProduct + ", sharding={replicated}");
}

}  // namespace
}  // namespace picohlo::test
