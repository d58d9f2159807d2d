// Lists that are longer than any rank are refused before they fill an InlineVector. A build with
// assertions shows that; any other shows only that they are refused.
#include <string>

#include "gtest/gtest.h"
#include "hlo/stablehlo/importer.h"
#include "hlo/text/parser.h"
#include "passes/bounding/bounding.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

// `count` copies with a separator between them, and the copy's number for each '#'.
std::string Items(const std::string& item, int count = 40, const std::string& separator = ",") {
  std::string result;
  for (int i = 0; i < count; ++i) {
    if (i > 0) result += separator;
    for (const char c : item) result += c == '#' ? std::to_string(i) : std::string(1, c);
  }
  return result;
}

std::string ErrorOf(Status status) { return status.ok() ? "no error" : status.message(); }

std::string Hlo(const std::string& text) {
  HeapArena arena;
  return ErrorOf(ParseHlo(text, arena).status());
}

// The op is on %x, an f32[1], and on %n, an s32[1].
std::string StableHlo(const std::string& op) {
  HeapArena arena;
  const std::string text = "!v = tensor<1xf32>\nfunc.func @main(%x: !v, %n: tensor<1xi32>) {\n" +
                           ("%z = stablehlo.constant dense<0.0> : tensor<f32>\n%y = " + op) +
                           "\nreturn }";
  return ErrorOf(ImportStableHlo(text, arena).status());
}

#define EXPECT_SAYS(error, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, error)

constexpr char kLimit[] = "limit of 16";

TEST(LongListsTest, ResultsOfTooHighARank) {
  const std::string ones = "[" + Items("1", kMaxRank) + "]";
  const std::string head = "x = f32" + ones + " parameter(0)  i = s32" + ones + " parameter(1)\n";
  EXPECT_SAYS(Hlo(head + "y = dot(x, x)"), kLimit);
  EXPECT_SAYS(Hlo(head + "y = gather(x, i), offset_dims={" + Items("#", kMaxRank) +
                  "}, collapsed_slice_dims={}, start_index_map={0}, index_vector_dim=0, " +
                  "slice_sizes={" + Items("1", kMaxRank) + "}"),
              kLimit);
}

TEST(LongListsTest, HloAttributes) {
  const std::string x = "x = f32[1] parameter(0)";
  EXPECT_SAYS(Hlo(x + ", sharding={devices=[" + Items("1") + "]<=[1]}"), kLimit);
  EXPECT_SAYS(
      Hlo(x + ", sharding={devices=[2]<=[2," + Items("1", 19) + "]T(" + Items("0", 20) + ")}"),
      "not a permutation");
  EXPECT_SAYS(Hlo(x + ", sharding={devices=[2]<=[2] last_tile_dims={" + Items("manual") + "}}"),
              "too many subgroups");
  EXPECT_SAYS(Hlo(x + " y = f32[1] custom-call(x), custom_call_target=\"f\", window={size=1 " +
                  "stride=1 pad=0_0 lhs_dilate=1 rhs_dilate=1 rhs_reversal=0 size=1}"),
              "given twice");
  EXPECT_SAYS(Hlo("x = f32[2,3]{1,0:T(" + Items("2") + ")} parameter(0)  y = f32[6]{0} bitcast(x)"),
              "tile");
}

TEST(LongListsTest, StableHloAttributes) {
  const std::string zeros = "[" + Items("0") + "]";
  EXPECT_SAYS(StableHlo("stablehlo.slice %x [" + Items("0:1") + "] : (!v) -> !v"), kLimit);
  EXPECT_SAYS(StableHlo("stablehlo.pad %x, %z, low = " + zeros + ", high = " + zeros +
                        ", interior = " + zeros + " : (!v, tensor<f32>) -> !v"),
              kLimit);
  EXPECT_SAYS(StableHlo("stablehlo.convolution(%x, %x) dim_numbers = [b, f, " + Items("#") +
                        "]x[i, o]->[b, f], window = {} : (!v, !v) -> !v"),
              kLimit);
  EXPECT_SAYS(StableHlo("\"stablehlo.reduce_window\"(%x, %z) ({^bb0(%a: tensor<f32>, %b: "
                        "tensor<f32>): stablehlo.return %a : tensor<f32>}) {window_dimensions = "
                        "array<i64: " +
                        Items("1") + ">} : (!v, tensor<f32>) -> !v"),
              kLimit);
  EXPECT_SAYS(StableHlo("\"chlo.ragged_dot\"(%x, %x, %n) {ragged_dot_dimension_numbers = "
                        "#chlo.ragged_dot<rhs_batching_dimensions = " +
                        zeros + ">} : (!v, !v, tensor<1xi32>) -> !v"),
              kLimit);
  EXPECT_SAYS(StableHlo("stablehlo.einsum %x, %x, config = \"abcdefghijklmnopqrstuvwxyz,a->a\" : "
                        "(!v, !v) -> !v"),
              "a distinct letter for each dimension");
  EXPECT_SAYS(StableHlo("stablehlo.convert %x : (!v) -> tensor<1xf" + Items("3", 40, "") + ">"),
              "type");
}

// Ops on sizes that are not known yet have not met their shape rules.
std::string Bounded(const std::string& type, const std::string& op, Dims dims) {
  HeapArena arena;
  const std::string text = "!v = " + type + "\nfunc.func @main(%x: !v) -> !v {\n" +
                           "%i = stablehlo.constant dense<0> : tensor<" +
                           Items("1", kMaxRank, "x") + "xi32>\n%y = " + op +
                           " -> !v\nreturn %y : !v }";
  const StatusOr<Module*> module = ImportStableHlo(text, arena);
  if (!module.ok()) return "import: " + ErrorOf(module.status());
  return ErrorOf(BoundShapes(**module, {DynamicMark{0, 0, 4}}, {InputShape{dims}}));
}

TEST(LongListsTest, OpsOnSymbolicSizes) {
  const std::string type = "tensor<?x" + Items("1", kMaxRank - 1, "x") + "xf32>";
  const DimVector dims = DimVector::Filled(kMaxRank, 1);
  const std::string dot = "stablehlo.dot_general %x, %x, ";
  const std::string zeros = "[" + Items("0") + "]";
  EXPECT_SAYS(Bounded(type, dot + "contracting_dims = [] x [] : (!v, !v)", dims), kLimit);
  EXPECT_SAYS(Bounded(type,
                      dot + "batching_dims = " + zeros + " x " + zeros +
                          ", contracting_dims = [] x [] : (!v, !v)",
                      dims),
              kLimit);
  EXPECT_SAYS(
      Bounded(
          type,
          "\"stablehlo.gather\"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [" +
              Items("#", kMaxRank) +
              "], start_index_map = [0], index_vector_dim = 0>, slice_sizes = array<i64: " +
              Items("1", kMaxRank) + ">} : (!v, tensor<" + Items("1", kMaxRank, "x") + "xi32>)",
          dims),
      kLimit);
  const int64_t too_many[40] = {};
  EXPECT_SAYS(Bounded(type, "stablehlo.negate %x : (!v)", too_many), "cannot have the dimensions");
}

}  // namespace
}  // namespace picohlo::test
