#include <bit>
#include <cfenv>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/text/literal_printer.h"
#include "hlo/text/parser.h"
#include "hlo/text/tests/text_test_util.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

std::string Constant(const std::string& shape, const std::string& value) {
  return "c = " + shape + " constant(" + value + ")";
}

uint64_t ParsedBits(const std::string& type, const std::string& value) {
  const std::string text = Constant(type + "[]", value);
  test::HeapArena arena(1 << 16);
  const StatusOr<Module*> module = ParseHlo(text, arena);
  EXPECT_TRUE(module.ok()) << module.status().message();
  if (!module.ok()) return 0;
  const Literal& literal = (*module)->entry()->root()->literal();
  return LoadBits(literal.type(), literal.data());
}

void ExpectRoundTrip(ElementType type, const std::vector<uint64_t>& codes) {
  const size_t width = ByteWidth(type);
  std::vector<std::byte> bytes(codes.size() * width);
  std::string values;
  for (size_t i = 0; i < codes.size(); ++i) {
    StoreBits(type, codes[i], &bytes[i * width]);
    char buffer[80];
    TextWriter out(buffer, sizeof(buffer));
    PrintElement(type, &bytes[i * width], out);
    values.append(out.text()).append(",");
  }
  const std::string text = Constant(
      std::string(Name(type)) + "[" + std::to_string(codes.size()) + "]", "{" + values + "}");
  test::HeapArena arena(1 << 20);
  const StatusOr<Module*> module = ParseHlo(text, arena);
  ASSERT_TRUE(module.ok()) << Name(type) << ": " << module.status().message();
  const Literal& parsed = (*module)->entry()->root()->literal();
  EXPECT_EQ(std::memcmp(parsed.data(), bytes.data(), bytes.size()), 0) << Name(type);
}

TEST(LiteralTextTest, EveryNarrowCodeAndRandomWideOnesRoundTrip) {
  std::mt19937_64 random(1);
  for (int i = 0; i < kElementTypeCount; ++i) {
    const auto type = static_cast<ElementType>(i);
    const int bits = type == ElementType::kPred ? 1 : BitWidth(type);
    if (bits == 0 || bits > 64) continue;
    std::vector<uint64_t> codes(size_t{1} << (bits <= 16 ? bits : 13));
    for (size_t code = 0; code < codes.size(); ++code) codes[code] = bits <= 16 ? code : random();
    if (!IsComplex(type)) codes.insert(codes.end(), {LowestBits(type), HighestBits(type), 0, 1});
    ExpectRoundTrip(type, codes);
  }
}

TEST(LiteralTextTest, AnF32IsRoundedOnce) {
  // Just above the midpoint of 1 and its successor, but nearest to that midpoint as a double.
  EXPECT_EQ(ParsedBits("f32", "1.00000005960464477539062500001"), 0x3f800001);
  EXPECT_EQ(ParsedBits("f32", "1.000000059604644775390625"), 0x3f800000);
  EXPECT_EQ(ParsedBits("f32", "3.40282347e+38"), 0x7f7fffff);
  EXPECT_EQ(ParsedBits("f32", "1.4013e-45"), 1);
  EXPECT_EQ(ParsedBits("f32", "-1e-999"), 0x80000000);
  EXPECT_EQ(ParsedBits("f32", "-nan(0x1F)"), 0xff80001f);
  EXPECT_EQ(ParsedBits("bf16", "3.39e+38"), 0x7f7f);
}

TEST(LiteralTextTest, TheCallersRoundingModeChangesNothing) {
  std::fesetround(FE_DOWNWARD);
  const uint64_t bits = ParsedBits("f32", "0.1");
  const int mode_after = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(bits, std::bit_cast<uint32_t>(0.1F));
  EXPECT_EQ(mode_after, FE_DOWNWARD);
}

TEST(LiteralTextTest, ReadsEachFormAndPrintsTheShortest) {
  const char* const cases[][3] = {
      {"f32[7]", "{1., .5, +1E2, -0.0, 1e-4, 0.00001, 1e10}",
       "{1, 0.5, 100, -0, 0.0001, 1e-05, 1e+10}"},
      {"f64[3]", "{0.1, 1.7976931348623157e308, -nan}", "{0.1, 1.7976931348623157e+308, -nan}"},
      {"pred[3]", "{1, 0, true}", "{true, false, true}"},
      {"c128[2]", "{( 1 , 0.1 ), 2}", "{(1, 0.1), (2, 0)}"},
      {"s4[2,1]", "{ { /*i0=0*/ -8 } {7} }", "{{-8}, {7}}"},
      {"f32[2,0]", "{}", "{{}, {}}"},
      {"f32[0,2]", "{}", "{}"},
      {"f32[1000000000000,0]", "{}", "{}"},
      {"()", "()", "()"},
      {"(c64[], (c64[]))", "((1, 2), ((3, 4)))", "((1, 2), ((3, 4)))"},
      {"s32[2]", "s32[2] {1, 0}", "{1, 0}"},
      {"s32[<=2]", "{1, 0}", "{1, 0}"},
      {"", "(s8[] 1, f32[1]{0} {2})", "(1, {2})"},
  };
  for (const auto& [shape, value, printed] : cases) {
    EXPECT_TRUE(Gives(Constant(shape, value), std::string("constant(") + printed + ")\n"));
  }
}

TEST(LiteralTextTest, RefusesWhatItCannotHoldExactly) {
  const char* const cases[][3] = {
      {"s8[]", "128", "1:19: this value is outside the range of s8"},
      {"s8[]", "-129", "outside the range"},
      {"u64[]", "-1", "outside the range"},
      {"u64[]", "18446744073709551616", "does not fit in 64 bits"},
      {"s32[]", "1.5", "expected an integer, found '1.5'"},
      {"pred[]", "2", "expected true or false"},
      {"f32[2]", "{1-2}", "expected a number, found '1-2'"},
      {"f32[]", "1e39", "outside the range"},
      {"f16[]", "65520", "outside the range"},
      {"f4e2m1fn[]", "100", "outside the range"},
      {"f4e2m1fn[]", "nan", "has no NaN"},
      {"f8e4m3fn[]", "inf", "has no infinity"},
      {"f32[]", "nan(0x0)", "not the payload"},
      {"f16[]", "nan(0x400)", "not the payload"},
      {"f32[2,2]", "{{1, 2}, {3}}", "dimension 1 of f32[2,2] has size 2, but only 1"},
      {"f32[1]", "{1, 2}", "more than 1"},
      {"f32[?]", "{}", "a constant cannot have the shape f32[?]"},
      {"(s8[], s8[])", "(1)", "too few elements"},
      {"(s8[])", "(1, 2)", "no more elements"},
      {"s8[]", "s16[] 1", "expected a value of s8[]"},
      {"f32[999,999]", "{...}", "print_large_constants=True"},
      {"(f32[99], s8[])", "({...}, 1)", "as_text('hlo')"},
  };
  for (const auto& [shape, value, expected] : cases) {
    EXPECT_TRUE(Gives(Constant(shape, value), expected));
  }
}

}  // namespace
}  // namespace picohlo
