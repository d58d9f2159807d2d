// Each case is one line of HLO with its operands' shapes, separated by "; ", in place of their
// names.
#include "hlo/shapes/shape_inference.h"

#include <cctype>
#include <cstddef>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/text/parser.h"

namespace picohlo {
namespace {

constexpr char kCallees[] = R"(HloModule m, num_partitions=4
sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = f32[] add(a, b) }
less { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = pred[] compare(a, b), direction=LT }
pairs {
  a = f32[] parameter(0)  b = s32[] parameter(1)  c = f32[] parameter(2)  d = s32[] parameter(3)
  ROOT r = (f32[], s32[]) tuple(a, d)
}
same { ROOT a = f32[2] parameter(0) }
holds { a = f32[2] parameter(0)  ROOT r = pred[] constant(true) }
spread { a = f32[] parameter(0)  ROOT r = f32[2] broadcast(a), dimensions={} }
)";

std::string ModuleAround(const std::string& line) {
  size_t open = 1;
  while (line[open] != '(' || std::isalnum(line[open - 1]) == 0) ++open;
  size_t close = open;
  for (int depth = 1; depth > 0;) {
    ++close;
    depth += static_cast<int>(line[close] == '(') - static_cast<int>(line[close] == ')');
  }
  std::string parameters;
  std::string names;
  for (size_t start = open + 1, count = 0; start < close; ++count) {
    const size_t end = std::min(line.find("; ", start), close);
    const std::string number = std::to_string(count);
    parameters += "p" + number + " = " + line.substr(start, end - start);
    parameters += " parameter(" + number + ")\n";
    names += (count > 0 ? ", p" : "p") + number;
    start = end + 2;
  }
  return kCallees + ("ENTRY main {\n" + parameters) + "ROOT r = " + line.substr(0, open + 1) +
         names + line.substr(close) + "\n}";
}

// The op verifies, and is inferred to have just that shape, dynamic dimensions included.
void Gives(const std::string& line) {
  const std::string text = ModuleAround(line);
  std::vector<std::byte> bytes(1 << 17);
  Arena arena(bytes);
  const StatusOr<Module*> module = ParseHlo(text, arena);
  ASSERT_TRUE(module.ok()) << line << "\n" << module.status().message();
  const Instruction& root = *(*module)->entry()->root();
  const int64_t allocations = arena.allocation_count();
  EXPECT_TRUE(*InferShape(root, arena) == root.shape()) << line;
  EXPECT_EQ(arena.allocation_count(), allocations) << line;
}

void Refuses(const std::string& line, const std::string& reason) {
  const std::string text = ModuleAround(line);
  std::vector<std::byte> bytes(1 << 17);
  Arena arena(bytes);
  const Status status = ParseHlo(text, arena).status();
  const std::string message = status.message();
  EXPECT_EQ(status.code(), StatusCode::kInvalidArgument) << line;
  EXPECT_NE(message.find(reason), std::string::npos) << line << "\n" << message;
  EXPECT_NE(message.find("%r"), std::string::npos) << line << "\n" << message;
}

TEST(ShapeInferenceTest, Elementwise) {
  Gives("f32[<=4,2] add(f32[4,2]; f32[<=4,2])");
  Gives("f32[2] abs(c64[2])");
  Gives("c128[] complex(f64[]; f64[])");
  Gives("pred[2] compare(f16[2]; f16[2]), direction=LT, type=TOTALORDER");
  Gives("s8[2] select(pred[]; s8[2]; s8[2])");
  Gives("s8[2] clamp(s8[]; s8[2]; s8[2])");
  Gives("u4[<=3] convert(f32[<=3])");
  Refuses("f32[3] add(f32[2]; f32[2])", "declared as f32[3], expected f32[2]");
  Refuses("f32[2] add(f32[2]; f32[3])", "operand 1 is f32[3], expected f32[2]");
  Refuses("f32[2] add(f32[2]; f32[])", "operand 1 is f32[]");
  Refuses("f32[2] add(f32[2]; f16[2])", "operand 1 is f16[2]");
  Refuses("f32[] negate((f32[]))", "expected an array");
  Refuses("s32[] tanh(s32[])", "does not take");
  Refuses("c64[] complex(f16[]; f16[])", "expected f32 or f64");
  Refuses("pred[] compare(s8[]; s8[]), direction=LT, type=TOTALORDER", "for floats");
  Refuses("s8[2] select(s8[2]; s8[2]; s8[2])", "expected pred[2]");
  Refuses("s8[2] select(pred[2]; s8[2]; s8[])", "operand 2");
  Refuses("s8[2] clamp(s8[2]; s8[]; s8[2])", "operand 0");
  Refuses("token[] convert(s8[])", "expected an array");
  Refuses("f32[] reduce-precision(f32[]), exponent_bits=0, mantissa_bits=1", "exponent_bits=0");
  Refuses("f32[] reduce-precision(f32[]), exponent_bits=1, mantissa_bits=-1", "mantissa_bits=-1");
}

TEST(ShapeInferenceTest, UnknownRanksAndBounds) {
  Gives("f32[*] add(f32[3]; f32[*])");
  Gives("f32[?,2] add(f32[?,?]; f32[?,2])");
  Gives("(f32[*]) tuple(f32[*])");
  Refuses("f32[3] add(f32[3]; f32[*])", "expected f32[*]");
  Refuses("f32[?] reverse(f32[?]), dimensions={0}", "known ranks and bounds");
  Refuses("f32[*] broadcast(f32[]), dimensions={}", "known rank and bounds");
  Refuses("(f32[?], token[]) infeed(token[])", "known ranks and bounds");
}

TEST(ShapeInferenceTest, BitcastConvertAndMap) {
  Gives("u8[3,4] bitcast-convert(f32[3])");
  Gives("f32[3] bitcast-convert(u4[3,8])");
  Gives("pred[<=3] map(f32[3]; f32[<=3]), dimensions={0}, to_apply=less");
  Refuses("f32[] bitcast-convert(u8[3])", "last dimension of 4");
  Refuses("f32[] bitcast-convert(u8[])", "last dimension of 4");
  Refuses("pred[] bitcast-convert(u8[])", "cannot be read");
  Refuses("c64[] bitcast-convert(f64[])", "cannot be read");
  Refuses("u8[] bitcast-convert(f6e2m3fn[])", "cannot be read");
  Refuses("f32[3] map(f32[3]; f32[2]), to_apply=sum", "operand 1");
  Refuses("f32[3] map(f32[3]; f32[3]), dimensions={1}, to_apply=sum", "expected {0}");
  Refuses("f32[3] map(f32[3]), to_apply=spread", "expected a scalar");
}

TEST(ShapeInferenceTest, Movement) {
  Gives("s8[3,4,<=2] broadcast(s8[<=2,3]), dimensions={2,0}");
  Gives("s8[2,<=7] concatenate(s8[2,3]; s8[2,0]; s8[2,<=4]), dimensions={1}");
  Gives("s8[<=4,2,3] transpose(s8[2,3,<=4]), dimensions={2,0,1}");
  Gives("s8[<=3,1] slice(s8[<=9,<=9]), slice={[1:8:3], [2:3]}");
  Refuses("s8[3] broadcast(s8[1]), dimensions={0}", "do not have the sizes");
  Refuses("s8[3] broadcast(s8[3,3]), dimensions={0,0}", "distinct");
  Refuses("s8[3] broadcast(s8[3]), dimensions={}", "0 items, expected 1");
  Refuses("s8[0] concatenate(), dimensions={0}", "at least 1");
  Refuses("s8[2,2] concatenate(s8[2,1]; s8[3,1]), dimensions={1}", "but for dimension 1");
  Refuses("s8[2] concatenate(s8[1]; s8[1]), dimensions={}", "0 items, expected 1");
  Refuses("s8[5] reshape(s8[2,3])", "has 6 elements");
  Refuses("u8[6] reshape(s8[2,3])", "expected s8[6]");
  Refuses("s8[6] reshape(s8[2,3]), inferred_dimension=1", "not in -1..0");
  Refuses("s8[2] reverse(s8[2]), dimensions={-1}", "distinct");
  Refuses("s8[2] transpose(s8[2,1]), dimensions={0}", "1 items, expected 2");
  Refuses("s8[3] slice(s8[2]), slice={[0:3]}", "limit <= size");
  Refuses("s8[0] slice(s8[2]), slice={[2:1]}", "limit <= size");
  Refuses("s8[2] slice(s8[2]), slice={[0:2:0]}", "positive stride");
  Refuses("s8[1] slice(s8[2]), slice={[0:2:9223372036854775807]}", "above the limit");
}

TEST(ShapeInferenceTest, SizesAndStartsAtRunTime) {
  Gives("s8[<=4,2] dynamic-slice(s8[<=4,<=4]; u8[]; u8[]), dynamic_slice_sizes={4,2}");
  Gives("s8[4] dynamic-update-slice(s8[4]; s8[0]; s64[])");
  Gives("s8[2,<=3] set-dimension-size(s8[2,3]; s32[]), dimensions={1}");
  Gives("s32[] get-dimension-size(s8[<=2]), dimensions={0}");
  Gives("s8[<=2,3] dynamic-reshape(s8[<=6]; s32[]; s32[])");
  Refuses("s8[5] dynamic-slice(s8[4]; s32[]), dynamic_slice_sizes={5}", "do not fit");
  Refuses("s8[1] dynamic-slice(s8[4]), dynamic_slice_sizes={1}", "0 start indices");
  Refuses("s8[1] dynamic-slice(s8[4]; f32[]), dynamic_slice_sizes={1}", "expected integers");
  Refuses("s8[1,1] dynamic-slice(s8[4,4]; s8[]; u8[]), dynamic_slice_sizes={1,1}", "operand 2");
  Refuses("s8[4] dynamic-update-slice(s8[4]; s8[5]; s32[])", "does not fit");
  Refuses("s8[4] dynamic-update-slice(s8[4]; s16[4]; s32[])", "operand 1");
  Refuses("s8[4] dynamic-update-slice(s8[4])", "at least 2");
  Refuses("s8[<=3] set-dimension-size(s8[3]; s64[]), dimensions={0}", "expected s32[]");
  Refuses("s32[] get-dimension-size(s8[2147483648]), dimensions={0}", "does not fit in s32");
  Refuses("s8[2,3] dynamic-reshape(s8[6]; s32[])", "1 sizes");
}

TEST(ShapeInferenceTest, Pad) {
  Gives("s8[8,3] pad(s8[4,0]; s8[]), padding=-1_2_1x1_2_5");
  Refuses("s8[4] pad(s8[4]; s8[1]), padding=0_0", "expected s8[]");
  Refuses("s8[1] pad(s8[4]; s8[]), padding=0_0_-1", "is negative");
  Refuses("s8[0] pad(s8[4]; s8[]), padding=-3_-2", "negative size");
  Refuses("s8[4] pad(s8[4]; s8[]), padding=0_0x0_0", "2 items, expected 1");
  Refuses("s8[4] pad(s8[4]; s8[]), padding=9223372036854775807_-9223372036854775807", "limit");
  Refuses("s8[5] pad(s8[5]; s8[]), padding=0_0_4611686018427387904", "limit");
  Refuses("s8[1,1] pad(s8[1,1]; s8[]), padding=4294967296_-4294967296x4294967296_-4294967296",
          "the padded operand");
}

TEST(ShapeInferenceTest, Reductions) {
  Gives(
      "(f32[<=3], s32[<=3]) reduce(f32[2,3]; s32[2,<=3]; f32[]; s32[]), dimensions={0}, "
      "to_apply=pairs");
  Refuses("f32[] reduce(f32[2]), dimensions={0}, to_apply=sum", "as many initial values");
  Refuses("f32[] reduce(f32[2]; f32[1]), dimensions={0}, to_apply=sum", "operand 1");
  Refuses("f32[] reduce(f32[2]; f32[]), dimensions={1}, to_apply=sum", "below 1");
  Refuses("f16[] reduce(f16[2]; f16[]), dimensions={0}, to_apply=sum", "parameter 0 of %sum");
  Refuses("f32[] reduce(f32[2]; f32[]), dimensions={0}, to_apply=less", "%less returns pred[]");
  Refuses("f32[] reduce(f32[2]; f32[]), dimensions={0}, to_apply=pairs", "has 4 parameters");
  Refuses("(f32[], s32[]) reduce(f32[2]; s32[3]; f32[]; s32[]), dimensions={0}, to_apply=pairs",
          "operand 1");
  const std::string norm = "), epsilon=0.1, feature_index=";
  Gives("(f32[2,3], f32[3], f32[3]) batch-norm-training(f32[2,3]; f32[3]; f32[3]" + norm + "1");
  Refuses("f32[2] batch-norm-inference(f32[2]; f32[2]; f32[2]; f32[2]; f32[2]" + norm + "1",
          "0..0");
  Refuses("f32[] batch-norm-grad(f32[2,3]; f32[3]; f32[3]; f32[3]; f32[3]" + norm + "1",
          "operand 4");
}

TEST(ShapeInferenceTest, Windows) {
  const std::string pool = " reduce-window(f32[5]; f32[]), to_apply=sum, window=";
  Gives("f32[4]" + pool + "{size=2 stride=2 pad=1_0 lhs_dilate=2 rhs_dilate=3}");
  Gives("f32[0]" + pool + "{size=6}");
  Gives("f32[0]" + pool + "{size=1 pad=-9_0}");
  Refuses("f32[5]" + pool + "{size=0}", "positive");
  Refuses("f32[5]" + pool + "{size=1 stride=0}", "positive");
  Refuses("f32[5]" + pool + "{size=1 lhs_dilate=0}", "positive");
  Refuses("f32[5]" + pool + "{size=1x1}", "2 items, expected 1");
  Refuses("f32[0]" + pool + "{size=4294967296 rhs_dilate=4294967296}", "limit");
  Refuses("f32[1]" + pool + "{size=1 stride=9223372036854775807}", "limit");
  const std::string scatter = "; f32[]), window={size=2 stride=2}, select=";
  Gives("f32[4] select-and-scatter(f32[4]; f32[2]" + scatter + "less, scatter=sum");
  Refuses("f32[4] select-and-scatter(f32[4]; f32[3]" + scatter + "less, scatter=sum", "operand 1");
  Refuses("f32[4] select-and-scatter(f32[4]; f32[2]" + scatter + "sum, scatter=sum",
          "%sum returns");
  Refuses("f32[4] select-and-scatter(f32[4]; f32[2]" + scatter + "less, scatter=less", "%less");
}

TEST(ShapeInferenceTest, Sorting) {
  Gives("f32[2,3] sort(f32[2,3]), dimensions={0}, to_apply=less");
  Gives("(f32[2,0], s32[2,0]) topk(f32[2,3]), k=0");
  Refuses("f32[] sort(f32[]), dimensions={0}, to_apply=less", "below 0");
  Refuses("(f32[2], s32[2]) sort(f32[2]; s32[2]), dimensions={0}, to_apply=pairs", "parameter 1");
  Refuses("(f32[4], s32[4]) topk(f32[3]), k=4", "not in 0..3");
  Refuses("(f32[], s32[]) topk(f32[]), k=0", "rank of at least 1");
}

// Rows of a [5,3] table, but for the attribute that is given.
std::string Gather(const std::string& head, const std::string& change = "") {
  std::string line = head + (change.empty() ? "" : ", " + change);
  for (const std::string usual :
       {"offset_dims={1}", "collapsed_slice_dims={0}", "start_index_map={0}", "index_vector_dim=1",
        "slice_sizes={1,3}"}) {
    if (change.find(usual.substr(0, usual.find('='))) == std::string::npos) line += ", " + usual;
  }
  return line;
}

TEST(ShapeInferenceTest, Gather) {
  const std::string rows = "s8[4,3] gather(s8[5,3]; s32[4])";
  const std::string batched = "operand_batching_dims={0}, start_indices_batching_dims=";
  const std::string columns = "collapsed_slice_dims={}, start_index_map={1}, " + batched;
  Gives(Gather("s8[<=4,3] gather(s8[5,3]; u8[<=4,1])"));
  Gives(Gather("s8[5,3] gather(s8[5,3]; s32[5])", columns + "{0}"));
  Gives(Gather("s8[0,3] gather(s8[0,3]; s32[0])", "slice_sizes={0,3}"));
  Refuses(Gather("s8[4,3] gather(s8[5,3]; f32[4])"), "expected integers");
  Refuses(Gather("s8[4,3] gather(s8[5,3]; s32[4,2])"), "has 2 items");
  Refuses(Gather(rows, "index_vector_dim=2"), "not in 0..1");
  Refuses(Gather(rows, "offset_dims={2}"), "below 2");
  Refuses(Gather(rows, "offset_dims={}"), "0 items, expected 1");
  Refuses(Gather(rows, "offset_dims={2,1}, collapsed_slice_dims={}"), "increasing");
  Refuses(Gather(rows, "start_index_map={2}"), "below 2");
  Refuses(Gather(rows, "slice_sizes={1,4}"), "do not fit");
  Refuses(Gather(rows, "slice_sizes={2,3}"), "expected 1 in");
  Refuses(Gather(rows, "slice_sizes={0,3}"), "expected 1 in");
  Refuses(Gather(rows, columns + "{0}"), "differ in size");
  Refuses(Gather("s8[5,3] gather(s8[5,3]; s32[5,1])", columns + "{1}"), "is a batching dimension");
  Refuses(Gather("s8[5,3] gather(s8[5,3]; s32[5])", batched + "{0}"), "is in both");
}

TEST(ShapeInferenceTest, Scatter) {
  const std::string rows =
      "), update_window_dims={1}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
      "index_vector_dim=1, to_apply=";
  Gives("f32[5,3] scatter(f32[5,3]; s32[4]; f32[4,2]" + rows + "sum");
  Gives("(f32[5,3], s32[5,3]) scatter(f32[5,3]; s32[5,3]; u8[4]; f32[4,3]; s32[4,3]" + rows +
        "pairs");
  Refuses("f32[5,3] scatter(f32[5,3]; s32[4]" + rows + "sum", "as many updates");
  Refuses("f32[5,3] scatter(f32[5,3]; s32[4]; f32[4,4]" + rows + "sum", "do not fit");
  Refuses("f32[5,3] scatter(f32[5,3]; s32[4]; f32[3,3]" + rows + "sum", "one window for each");
  Refuses("f32[5,3] scatter(f32[5,3]; s32[4]; f32[4]" + rows + "sum", "expected rank 2");
  Refuses("f32[5,3] scatter(f32[5,3]; s32[4]; f16[4,3]" + rows + "sum", "operand 2");
  Refuses("f32[5,3] scatter(f32[5,3]; s32[4]; f32[4,3]" + rows + "less", "%less returns");
}

TEST(ShapeInferenceTest, Dot) {
  const std::string inner = ", lhs_contracting_dims={1}, rhs_contracting_dims={0}";
  Gives("s32[<=2,4] dot(s8[<=2,3]; u8[3,4])" + inner);
  Gives("f32[5,2] dot(f32[2,3,5]; f32[3,5]), lhs_batch_dims={2}, rhs_batch_dims={1}" + inner);
  Refuses("f32[2,4] dot(f32[2,3]; f32[2,4])" + inner, "differ in size");
  Refuses("f32[2] dot(f32[2]; f32[2]), lhs_batch_dims={0}", "differ in size");
  Refuses("f32[2] dot(f32[2,2]; f32[2]), lhs_batch_dims={0}, rhs_batch_dims={0}" + inner, "both");
  Refuses("f32[2] dot(c64[2,2]; c64[2])" + inner, "complex");
  Refuses("s8[] dot(s8[1,1,1,1,1,1,1,1,1,1]; s8[1,1,1,1,1,1,1,1,1,1])", "rank is above");
}

TEST(ShapeInferenceTest, RaggedDot) {
  const std::string inner = ", lhs_contracting_dims={1}, rhs_contracting_dims={0}";
  const std::string rows = inner + ", lhs_ragged_dims={0}, rhs_group_dims={1}";
  const std::string terms = inner + ", lhs_ragged_dims={1}";
  Gives("f32[<=7,<=5] ragged-dot(bf16[<=7,3]; bf16[3,2,<=5]; s32[2])" + rows);
  Gives("f32[<=2,7,<=5] ragged-dot(f32[7,3]; f32[3,<=5]; u8[<=2])" + terms);
  Gives("f32[7] ragged-dot(f32[7,3]; f32[3,7]; s32[2]), lhs_batch_dims={0}, rhs_batch_dims={1}" +
        inner + ", lhs_ragged_dims={0}");
  Refuses("f32[7] ragged-dot(f32[7,3]; f32[3]; s32[])" + terms, "operand 2");
  Refuses("s8[] ragged-dot(s8[1,1,1,1,1,1,1,1,1]; s8[1,1,1,1,1,1,1,1,1]; s8[1])" + terms,
          "rank is above");
}

TEST(ShapeInferenceTest, RngState) {
  Gives("u64[2] rng-get-and-update-state(), delta=3");
  Refuses("u32[4] rng-get-and-update-state(), delta=3", "u64[2]");
}

TEST(ShapeInferenceTest, Dequantize) {
  Gives("f32[6,4] dequantize(s4[6,4]; f32[3,4]; f32[3,4])");
  Gives("f32[2,0,4] dequantize(u8[2,0,4]; f32[2,1,4]; f32[2,1,4])");
  Refuses("f32[6,4] dequantize(s8[6,4]; f32[4,4]; f32[4,4])", "4 groups");
  Refuses("f32[6,4] dequantize(s8[6,4]; f32[0,4]; f32[0,4])", "0 groups");
  Refuses("f32[6,4] dequantize(s8[6,4]; f16[3,4]; f32[3,4])", "operand 1");
  Refuses("f32[6,4] dequantize(s8[6,4]; f32[3,1]; f32[3,1])", "operand 1");
  Refuses("f32[6,4] dequantize(s8[6,4]; f32[3,4]; f32[1,4])", "operand 2");
  Refuses("f32[6,4] dequantize(s8[6,4]; f32[]; f32[])", "no matrix");
  for (const std::string values :
       {"s8[]", "s8[4]", "s8[1,1,1,4]", "s2[1,4]", "s16[1,4]", "f16[1,4]"})
    Refuses("f32[1,4] dequantize(" + values + "; f32[1,4]; f32[1,4])", "no matrix");

  const std::string op = "f32[8,4] dequantize(u8[4,4]; f32[2,4]; f32[2,4]), ";
  Gives(op + "dimensions={0}, nibbles={1,0}, nibble_run=2, signed=true");
  Gives(
      "f32[2,1,3] dequantize(s32[2,1,1]; f32[2,1,3]; f32[2,1,3]), dimensions={2}, nibbles={7,0,7}");
  for (const char* attributes :
       {"dimensions={0}", "nibbles={0,1}", "dimensions={0,1}, nibbles={0,1}",
        "dimensions={2}, nibbles={0,1}", "dimensions={0}, nibbles={0,2}",
        "dimensions={0}, nibbles={0,-1}", "dimensions={0}, nibbles={0,1,0}",
        "dimensions={0}, nibbles={0,1}, nibble_run=0",
        "dimensions={0}, nibbles={0,1}, nibble_run=3"}) {
    Refuses(op + attributes, "no matrix");
  }
  const std::string pair = ", dimensions={0}, nibbles={0,1}";
  Refuses("f32[2,1,1] dequantize(u8[1,1,1]; f32[2,1,1]; f32[2,1,1])" + pair, "no matrix");
  Refuses("f32[2,1] dequantize(u64[1,1]; f32[1,1]; f32[1,1])" + pair, "no matrix");
  Refuses("f32[0,1] dequantize(u8[0,1]; f32[1,1]; f32[1,1]), nibble_run=9223372036854775807" + pair,
          "no matrix");
  Refuses("f32[2,1] dequantize(u8[281474976710656,1]; f32[1,1]; f32[1,1])" + pair, "limit");
}

TEST(ShapeInferenceTest, AttentionAndGelu) {
  Gives("f32[3,6] attention(f32[3,5]; f32[4,5]; f32[4,6])");
  Gives("f32[2,7,8,3,6] attention(f32[2,1,1,3,5]; f32[1,7,1,4,5]; f32[2,7,8,4,6])");
  Refuses("f32[3] attention(f32[3]; f32[3]; f32[3])", "rank of 2 to 6");
  Refuses("f32[3,6] attention(f32[3,5]; f32[1,4,5]; f32[4,6])", "operand 1");
  Refuses("f32[3,6] attention(f32[1,1,1,1,1,3,5]; f32[4,5]; f32[4,6])", "rank of 2 to 6");
  Refuses("f32[3,6] attention(f32[3,5]; f32[4,4]; f32[4,6])", "operand 1");
  Refuses("f32[3,6] attention(f32[3,5]; f32[4,5]; f32[5,6])", "operand 2");
  Refuses("f32[2,3,6] attention(f32[1,3,5]; f32[2,4,5]; f32[3,4,6])", "operand 2");
  Refuses("f32[3,6] attention(f16[3,5]; f32[4,5]; f32[4,6])", "operand 0");
  Refuses("f32[3,6] attention(f32[3,5]; f32[4,5]; f64[4,6])", "operand 2");
  Refuses("f32[3,6] attention(f32[3,5]; f32[4,5])", "expected 3");
  Refuses("f32[33554432,1] attention(f32[33554432,1]; f32[33554432,1]; f32[33554432,1])", "limit");

  const std::string op = "f32[3,6] attention(f32[3,5]; f32[4,5]; f32[4,6]";
  Gives(op + R"(; f32[]; f32[3,4]; pred[3,4]; f32[]; s32[]),
                steps="divide-queries tanh add keep-if first-keys")");
  Gives(op + R"(), steps="tanh tanh tanh tanh tanh tanh")");
  Refuses(op + R"(), steps="tanh tanh tanh tanh tanh tanh tanh")", "too many");
  Refuses(op + R"(), steps="sine")", "unknown");
  Refuses(op + R"(; f32[]), steps="tanh divide-queries")", "misplaced");
  Refuses(op + R"(; s32[]), steps="first-keys tanh")", "misplaced");
  Refuses(op + R"(), steps="multiply")", "expected 4");
  Refuses(op + R"(; f32[1]), steps="multiply")", "operand 3");
  Refuses(op + R"(; f32[4,3]), steps="add")", "operand 3");
  Refuses(op + R"(; f32[3,4]; f32[]), steps="keep-unless")", "operand 3");
  Refuses(op + R"(; s64[]), steps="first-keys")", "operand 3");

  Gives(R"(f32[3,6] attention(f32[3,5]; s8[4,5]; bf16[4,6]; pred[3,4]; f32[]; f32[4,5]; f32[4,6]),
           steps="keep-if scale-keys scale-values skip-masked")");
  Refuses("f32[3,6] attention(f32[3,5]; u8[4,5]; f32[4,6])", "operand 1");
  Refuses(op + R"(; f32[3,4]), steps="scale-keys")", "operand 3");
  Refuses(op + R"(; f16[4,6]), steps="scale-values")", "operand 3");
  Refuses(op + R"(; f32[4,5]; f32[4,5]), steps="scale-keys scale-keys")", "misplaced");
  Refuses(op + R"(; f32[4,6]; f32[4,5]), steps="scale-values scale-keys")", "misplaced");
  Refuses(op + R"(; f32[4,5]), steps="scale-keys tanh")", "misplaced");
  Refuses(op + R"(), steps="skip-masked")", "misplaced");
  Refuses(op + R"(; pred[3,4]; f32[]), steps="keep-if tanh skip-masked")", "misplaced");

  Gives("f32[<=4,2] gelu(f32[<=4,2]), approximate=true");
  Refuses("bf16[2] gelu(bf16[2])", "expected f32[2]");
}

TEST(ShapeInferenceTest, Convolution) {
  const std::string rest = "), dim_labels=b0f_0io->fb0, window={size=3}";
  Gives("s32[6,<=2,7] convolution(s8[<=2,9,4]; u8[3,2,6]" + rest + ", feature_group_count=2");
  Gives("f32[6,1,7] convolution(f32[2,9,4]; f32[3,4,6]" + rest + ", batch_group_count=2");
  const std::string head = "f32[6,2,7] convolution(f32[2,9,4]; ";
  Refuses(head + "f32[3,4]" + rest, "dim_labels are for rank 3");
  Refuses(head + "f32[2,4,6]" + rest, "expected the kernel's 2");
  Refuses(head + "f32[3,2,6]" + rest, "has 4 features");
  Refuses(head + "f32[3,1,6]" + rest + ", feature_group_count=4", "6 output features");
  Refuses(head + "f32[3,4,6]" + rest + ", feature_group_count=0", "feature_group_count=0");
  Refuses(head + "f32[3,4,6]" + rest + ", batch_group_count=3", "a batch of 2");
  Refuses(head + "f32[3,2,6]" + rest + ", batch_group_count=2, feature_group_count=2", "both");
}

TEST(ShapeInferenceTest, TransformsAndFactorisations) {
  Gives("c128[2,3] fft(f64[2,5]), fft_type=RFFT, fft_length={2,5}");
  Gives("f32[2,5] fft(c64[2,3]), fft_type=IRFFT, fft_length={5}");
  Gives("c64[2,3,4] triangular-solve(c64[2,3,3]; c64[2,3,4]), left_side=true");
  Refuses("f32[6] fft(c64[3]), fft_type=IRFFT, fft_length={6}", "end in {4}");
  Refuses("c64[3] fft(f32[3]), fft_type=FFT, fft_length={3}", "expected c64[3]");
  Refuses("c64[2] fft(f16[3]), fft_type=RFFT, fft_length={3}", "expected f32[3]");
  Refuses("c64[3] fft(c64[3]), fft_type=FFT, fft_length={}", "1 to 3");
  Refuses("c64[3] fft(c64[3]), fft_type=FFT, fft_length={1,3}", "rank of at least 2");
  Refuses("f32[2,3] cholesky(f32[2,3])", "square");
  Refuses("f32[3,4] triangular-solve(f32[3,3]; f32[3,4])", "size 3 in dimension 1");
  Refuses("f32[2,3,3] triangular-solve(f32[1,3,3]; f32[2,3,3])", "batch");
}

TEST(ShapeInferenceTest, ControlFlow) {
  Gives("(s8[<=2], ()) tuple(s8[<=2]; ())");
  Gives("f32[2] while(f32[2]), condition=holds, body=same");
  Gives("f32[2] conditional(s32[]; f32[2]; f32[]), branch_computations={same, spread}");
  Refuses("s8[] get-tuple-element((s8[])), index=1", "not in 0..0");
  Refuses("s8[] get-tuple-element(s8[]), index=0", "expected a tuple");
  Refuses("f32[2] call(f32[3]), to_apply=same", "parameter 0 of %same is f32[2], expected f32[3]");
  Refuses("f32[2] call(), to_apply=same", "has 1 parameters");
  Refuses("f32[2] while(f32[2]), condition=same, body=same", "expected pred[]");
  Refuses("f32[2] while(f32[2]), condition=holds, body=holds", "expected f32[2]");
  Refuses("f32[2] conditional(pred[]; f32[2]), branch_computations={same}", "expected s32[]");
  Refuses("f32[2] conditional(s32[]), branch_computations={same}", "1 branches");
  Refuses("f32[2] conditional(s32[]; f32[2]; f32[2]), branch_computations={same, holds}", "%holds");
}

TEST(ShapeInferenceTest, Sources) {
  Gives("token[] outfeed((s8[], s8[2]); token[])");
  Gives("(u64[3], u8[7]) rng-bit-generator(u64[3]), algorithm=rng_philox");
  Refuses("s8[2] iota(), iota_dimension=1", "not in 0..0");
  Refuses("token[] after-all(s8[])", "expected token[]");
  Refuses("s8[] infeed(token[])", "(data, token[])");
  Refuses("token[] outfeed(s8[]; s8[])", "expected token[]");
  Refuses("s8[2] rng(s8[]; s8[]), distribution=rng_normal", "for floats");
  Refuses("f32[2] rng(f32[]; f32[2]), distribution=rng_normal", "operand 1");
  Refuses("(u64[1], u8[7]) rng-bit-generator(u64[1]), algorithm=rng_philox", "the state");
  Refuses("(u64[2], pred[7]) rng-bit-generator(u64[2]), algorithm=rng_philox",
          "integers or floats");
}

TEST(ShapeInferenceTest, Collectives) {
  const std::string halves = ", channel_id=1, use_global_device_ids=true, replica_groups=";
  Gives("f32[6] all-gather(f32[3]), dimensions={0}" + halves + "{{0,1},{2,3}}");
  Gives("f32[2] reduce-scatter(f32[8]), dimensions={0}, channel_id=1, to_apply=sum");
  Gives("(f32[2], f32[]) all-reduce(f32[2]; f32[]), to_apply=sum" + halves + "{{0},{1,2,3}}");
  Gives("(s8[2], s8[2]) all-to-all(s8[2]; s8[2]), channel_id=1, replica_groups={{0,1},{2,3}}");
  Refuses("f32[6] all-gather(f32[3]), dimensions={0}" + halves + "{{0,1},{1,2}}", "repeated");
  Refuses("f32[6] all-gather(f32[3]), dimensions={0}" + halves + "{{0,1},{2}}", "differ in size");
  Refuses("s8[6] all-to-all(s8[6]), dimensions={0}, channel_id=1", "does not divide among 4");
  Refuses("s8[] collective-permute(s8[]), source_target_pairs={{0,1},{2,1}}", "repeated");
}

}  // namespace
}  // namespace picohlo
