// Precision, dot algorithms and result accuracy.
#include <string>

#include "gtest/gtest.h"
#include "hlo/text/tests/text_test_util.h"

namespace picohlo {
namespace {

std::string Dot(const std::string& type, const std::string& attribute) {
  return "x = " + type + "[3] parameter(0) y = " + type +
         "[] dot(x, x), lhs_contracting_dims={0}, rhs_contracting_dims={0}, " + attribute;
}

std::string Unary(const std::string& type, const std::string& op, const std::string& accuracy) {
  return "x = " + type + "[3] parameter(0) y = " + op + "(x), result_accuracy={" + accuracy + "}";
}

TEST(AccuracyTest, KeepsTheHighestOperandPrecision) {
  EXPECT_TRUE(Gives(Dot("f32", "operand_precision={default,highest}"), "={highest,highest}"));
  EXPECT_TRUE(Gives(Dot("f32", "precision_config={HIGH,DEFAULT}"), "precision={high,high}"));
  EXPECT_FALSE(Gives(Dot("f32", "operand_precision={default,default}"), "precision"));
  EXPECT_TRUE(Gives(Dot("s8", "operand_precision={packed_nibble}"), "'packed_nibble', not one of"));
}

TEST(AccuracyTest, ADotAlgorithmBecomesConverts) {
  EXPECT_TRUE(Gives(Dot("f32", "algorithm=dot_f64_f64_f64"), "f64[] dot(convert"));
  EXPECT_TRUE(Gives(Dot("f32", "algorithm=dot_f64_f64_f64"), "ROOT y = f32[] convert(dot"));
  EXPECT_TRUE(Gives(Dot("f32", "algorithm=dot_bf16_bf16_f32"), "bf16[3] convert(x)"));
  EXPECT_TRUE(Gives(Dot("f32", "algorithm=dot_tf32_tf32_f32"), "mantissa_bits=10"));
  EXPECT_TRUE(Gives(Dot("f32", "algorithm=dot_bf16_bf16_f32_x6"), "ROOT y = f32[] dot(x, x)"));
  EXPECT_TRUE(Gives(Dot("f32", "algorithm=dot_f32_f32_f32"), "{highest,highest}"));
  EXPECT_TRUE(Gives(Dot("f8e5m2", "algorithm=dot_any_f8_any_f8_f32"), "f32[] dot(x, x)"));
  EXPECT_TRUE(Gives(Dot("f32", "algorithm=unset"), "ROOT y = f32[] dot(x, x)"));
}

TEST(AccuracyTest, OtherDotAlgorithmsAreRefusedByName) {
  EXPECT_TRUE(Gives(Dot("f32", "algorithm=dot_f4_f4_f32"), "'dot_f4_f4_f32' is not supported"));
  EXPECT_TRUE(Gives(Dot("f32", "algorithm=dot_any_f8_any_f8_f32"), "UNIMPLEMENTED"));
  EXPECT_TRUE(Gives(Dot("c64", "algorithm=dot_f32_f32_f32"), "for an operand of c64"));
}

TEST(AccuracyTest, AFunctionIsWidenedOrRefusedIfItsErrorIsTooLarge) {
  const char* const cases[][4] = {
      {"f32", "exponential", "mode=default", "f32[3] exponential(x)"},
      {"f32", "exponential", "mode=highest", "f64[3] exponential("},
      {"f32", "exponential", "tolerance={atol=0,rtol=1e-06,ulps=0}", "f32[3] exponential(x)"},
      {"f32", "exponential", "tolerance={atol=0,rtol=0,ulps=1}", "f64[3] exponential("},
      {"f32", "exponential", "tolerance={atol=0,rtol=1e-09,ulps=0}", "UNIMPLEMENTED"},
      {"f32", "exponential", "tolerance={atol=1e-05,rtol=0,ulps=0}", "cannot be met"},
      {"f32", "tanh", "tolerance={atol=1e-05,rtol=0,ulps=0}", "f32[3] tanh(x)"},
      {"bf16", "log", "tolerance={ulps=1}", "bf16[3] log(x)"},
      {"f64", "log", "mode=highest", "f64[3] log(x)"},
      {"f64", "log", "tolerance={ulps=1}", "allow 4 ULP"},
      {"f64", "sqrt", "tolerance={ulps=1}", "f64[3] sqrt(x)"},
      {"f32", "log", "tolerance={bits=1}", "no field 'bits'"},
  };
  for (const auto& [type, op, accuracy, part] : cases) {
    EXPECT_TRUE(Gives(Unary(type, op, accuracy), part));
  }
}

}  // namespace
}  // namespace picohlo
