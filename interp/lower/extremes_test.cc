// Valid modules that are very long, deep, or sparse in what they address.
#include <string>

#include "gtest/gtest.h"
#include "picohlo.hpp"
#include "tools/testing/engines.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

// Computations on two scalars, each of which has `body` with '@' for the one before.
std::string Nest(int depth, const std::string& body) {
  const std::string head = " { a = s32[] parameter(0)  b = s32[] parameter(1)  ";
  std::string text = "c1" + head + "r = add(a, b) }\n";
  for (int i = 2; i <= depth; ++i) {
    text += "c" + std::to_string(i) + head;
    for (const char c : body) text += c == '@' ? "c" + std::to_string(i - 1) : std::string(1, c);
    text += " }\n";
  }
  return text;
}

TEST(ExtremesTest, AChainOfAHundredThousandOps) {
  std::string text = "v0 = s32[3] parameter(0)  y = s32[3] parameter(1)\n";
  for (int i = 0; i < 100'000; ++i) {
    text += "v" + std::to_string(i + 1) + (i % 2 == 0 ? " = add(v" : " = xor(v");
    text += std::to_string(i) + ", y)\n";
  }
  EXPECT_EQ(test::FindDisagreement(text, {.arena_bytes = size_t{128} << 20}).value_or(""), "");
}

TEST(ExtremesTest, CalleesNestedToTheLimit) {
  for (const char* body : {
           "r = call(a, b), to_apply=@",
           "r = map(a, b), to_apply=@",
           "w = s32[1] reshape(a)  r = reduce(w, b), dimensions={0}, to_apply=@",
       }) {
    test::ExpectEnginesAgree(Nest(kMaxCallDepth, body));
  }
}

TEST(ExtremesTest, CallsThatDoubleAtEachLevelAreRefused) {
  const std::string text = Nest(40, "q = call(a, b), to_apply=@  r = call(q, b), to_apply=@");
  test::HeapArena scratch;
  test::HeapArena persistent;
  EXPECT_EQ(Compile(text, {}, scratch, persistent).status().code(), StatusCode::kInvalidArgument);
}

TEST(ExtremesTest, StridesAndPaddingBeyond32Bits) {
  test::ExpectEnginesAgree(R"(ENTRY main {
    x = f32[1,2,5] parameter(0)
    k = f32[3,2,2] parameter(1)
    fill = f32[] parameter(2)
    s = slice(x), slice={[0:1], [1:2:4294967297], [0:5:2]}
    p = pad(x, fill), padding=0_0x0_0x-8589934591_-8589934591_4294967295
    c = convolution(x, k), dim_labels=bf0_oi0->bf0,
        window={size=2 stride=4294967296 lhs_dilate=4294967296 rhs_dilate=4294967296}
    ROOT t = tuple(s, p, c)
  })");
}

TEST(ExtremesTest, EmptyArraysWithHugeDimensionsTakeNoTime) {
  test::ExpectEnginesAgree(R"(
    sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = add(a, b) }
    ENTRY main {
      x = f32[1099511627776,0] parameter(0)
      init = f32[] parameter(1)
      r = reduce(x, init), dimensions={0,1}, to_apply=sum
      d = dot(x, x), lhs_contracting_dims={0,1}, rhs_contracting_dims={0,1}
      v = reverse(x), dimensions={0}
      ROOT t = tuple(r, d, v)
    })");
}

}  // namespace
}  // namespace picohlo
