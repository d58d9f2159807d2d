// Narrow weights, as language models have them: packed layers, tied embeddings, experts and scans.
#include <algorithm>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "interp/lower/contraction/tests/modules.h"
#include "interp/weights/weight_store.h"
#include "tools/testing/compiled.h"
#include "tools/testing/engines.h"

namespace picohlo::test {
namespace {

using arrays::Random;
using std::string;
using Sizes = std::vector<int64_t>;

string Braced(const Sizes& numbers) {
  string text;
  for (const int64_t number : numbers) text += Join(text.empty() ? "" : ",", number);
  return "{" + text + "}";
}

// Writes the entry of a module, whose last op is its result. Weights come before other inputs.
class Entry {
 public:
  explicit Entry(Random& random) : random_(random) {}

  // A negative size is the bound of a dynamic dimension.
  string Op(const string& type, const Sizes& dims, const string& rest) {
    string shape;
    for (const int64_t size : dims)
      shape += Join(shape.empty() ? "" : ",", size < 0 ? "<=" : "", std::max(size, -size));
    return Op(rest, type + "[" + shape + "] ");
  }
  string Op(const string& rest, const string& shape = "") {
    text_ += Join("v", ++count_, " = ", shape, rest, "\n");
    return Join("v", count_);
  }
  string Input(const string& type, const Sizes& dims) {
    return Op(type, dims, Join("parameter(", inputs_++, ")"));
  }
  // They are whole numbers from -8 to 7, whatever bits the inputs have.
  string Activations(const Sizes& dims, const string& type = "f32") {
    return Op("opt-barrier(" + Op(type, dims, "convert(" + Input("s4", dims) + ")") + ")");
  }
  string Constant(const string& type, const Sizes& dims, const std::vector<string>& choices) {
    return Op(type, dims, "constant(" + Elements(dims, choices) + ")");
  }
  string Dot(const string& x, const string& w, const Sizes& dims, const string& type = "f32") {
    return Op(type, dims,
              "dot(" + x + ", " + w + "), " +
                  (dims.size() == 2 ? "lhs_contracting_dims={1}, rhs_contracting_dims={0}"
                                    : "lhs_batch_dims={0}, rhs_batch_dims={0}, "
                                      "lhs_contracting_dims={2}, rhs_contracting_dims={1}"));
  }
  string RaggedDot(const string& x, const string& w, const string& sizes, const Sizes& dims,
                   const string& type = "f32") {
    return Op(type, dims,
              Join("ragged-dot(", x, ", ", w, ", ", sizes, "), lhs_contracting_dims={1}, ",
                   "rhs_contracting_dims={1}, lhs_ragged_dims={0}, rhs_group_dims={0}"));
  }

  Random& random() { return random_; }
  int inputs() const { return inputs_; }
  string Hlo() const { return "ENTRY main {\n" + text_ + "}\n"; }

 private:
  string Elements(Dims dims, const std::vector<string>& choices) {
    if (dims.empty()) return random_.Choose(choices);
    string text;
    for (int i = 0; i < dims[0]; ++i) text += (i > 0 ? "," : "") + Elements(dims.from(1), choices);
    return "{" + text + "}";
  }

  Random& random_;
  string text_;
  int count_ = 0;
  int inputs_ = 0;
};

enum class ZeroPoints { kNone, kCentre, kIntegers, kFractions };

// The integers have any bits. The scales have few, so that sums are exact in any order.
struct Quantized {
  int64_t depth() const { return groups * group_depth; }
  Sizes Stacked(Sizes dims) const {
    if (stack > 0) dims.insert(dims.begin(), stack);
    return dims;
  }

  // The values are stored either way round.
  string Stored(Entry& e, const string& stored_type, int64_t rows, int64_t width) const {
    if (e.random().OneIn(2)) return e.Input(stored_type, Stacked({rows, width}));
    return e.Op("transpose(" + e.Input(stored_type, Stacked({width, rows})) +
                "), dimensions=" + (stack > 0 ? "{0,2,1}" : "{1,0}"));
  }

  string Write(Entry& e) const {
    const Sizes per_group = Stacked({groups, columns});
    const bool is_signed = type[0] == 's';
    const auto widened = [&](const string& x) {
      return e.Op("f32", per_group, "convert(" + x + ")");
    };
    const auto splat = [&](const string& number) {
      return e.Op("f32", per_group,
                  "broadcast(" + e.Constant("f32", {}, {number}) + "), dimensions={}");
    };
    Sizes stored = {depth(), columns};
    string packing;
    if (!nibbles.empty()) {
      stored[packed_dim] /= std::ssize(nibbles);
      packing =
          Join(", dimensions={", packed_dim + (stack > 0 ? 1 : 0), "}, nibbles=", Braced(nibbles),
               ", nibble_run=", run, ", signed=", is_signed ? "true" : "false");
    }
    const string values = Stored(e, nibbles.empty() ? type : word_type, stored[0], stored[1]);
    const string factors = widened(e.Constant(scale_type, per_group, scales));
    string shifts;
    if (zero_points == ZeroPoints::kIntegers) {
      shifts = widened(Stored(e, type, groups, columns));
    } else if (zero_points == ZeroPoints::kFractions) {
      shifts = widened(e.Constant(scale_type, per_group, {"-2.5", "0", "0.5", "7"}));
    } else {
      shifts = splat(zero_points == ZeroPoints::kNone ? "0" : (type[1] == '4' ? "8" : "128"));
    }
    const Sizes dims = Stacked({depth(), columns});
    const string weights =
        e.Op("f32", dims, Join("dequantize(", values, ", ", factors, ", ", shifts, ")", packing));
    return rounded_type == "f32" ? weights : e.Op(rounded_type, dims, "convert(" + weights + ")");
  }

  string type = "s4";
  ZeroPoints zero_points = ZeroPoints::kNone;
  int64_t stack = 0;
  int64_t groups = 2;
  int64_t group_depth = 16;
  int64_t columns = 17;
  string scale_type = "f32";
  std::vector<string> scales = {"0.5", "1", "-1.5", "2", "0"};
  string rounded_type = "f32";
  // If there are any, the values are these fields of wider words.
  Sizes nibbles;
  string word_type;
  int packed_dim = 0;
  int64_t run = 1;
};

// Consecutive numbers give each type with each kind of zero point. Fewer weights than these would
// be folded into an f32 constant.
Quantized AnyFormat(int number, Random& random) {
  const char* const kTypes[] = {"s4", "u4", "s8", "u8"};
  const int64_t groups = random.Between(1, 3);
  return {.type = kTypes[number % 4],
          .zero_points = static_cast<ZeroPoints>(number / 4 % 4),
          .groups = groups,
          .group_depth = 8 * random.Between(4 - groups, 3),
          .columns = random.Choose({16, 17, 31, 33, 48, 57}),
          .scale_type = random.Choose({"f32", "f16", "bf16"})};
}

// The fields lie along either dimension, in any order.
void PackIntoWords(Quantized& q, Random& random) {
  q.type = random.Choose({"s4", "u4"});
  q.word_type = random.Choose({"u8", "s8", "u16", "s32", "u32"});
  q.nibbles = q.word_type[1] == '8'   ? Sizes{0, 1}
              : q.word_type[1] == '1' ? Sizes{3, 1, 0, 2}
                                      : Sizes{0, 4, 1, 5, 2, 6, 3, 7};
  q.packed_dim = static_cast<int>(random.Between(0, 1));
  q.run = random.Between(1, 3);
  (q.packed_dim == 0 ? q.group_depth : q.columns) = 8 * q.run * random.Between(3, 4);
}

EngineOptions Reaching(const string& kernel, int weights, Random& random) {
  return {
      .weights = weights, .values = Values::kAnyBits, .seed = random.Bits(), .kernels = {kernel}};
}

// A bias, a residual and a clamp.
void AddEpilogue(Entry& e, const string& y, const Sizes& dims) {
  const string bias = e.Op(
      "f32", dims,
      Join("broadcast(", e.Activations({dims.back()}), "), dimensions={", dims.size() - 1, "}"));
  const string biased = e.Op("add(" + y + ", " + bias + ")");
  const string sum = e.Op("add(" + biased + ", " + e.Activations(dims) + ")");
  const string low = e.Constant("f32", {}, {"-300"});
  e.Op("clamp(" + low + ", " + sum + ", " + e.Constant("f32", {}, {"4000"}) + ")");
}

void ExpectLayerAgrees(const Quantized& q, int64_t rows, const string& kernel, Random& random,
                       bool is_packed = true, bool in_place = false) {
  Entry e(random);
  const string w = q.Write(e);
  EngineOptions options = Reaching(kernel, e.inputs(), random);
  const Sizes dims = q.Stacked({rows, q.columns});
  const string y = e.Dot(e.Activations(q.Stacked({rows, q.depth()}), q.rounded_type), w, dims);
  if (random.OneIn(2)) AddEpilogue(e, y, dims);
  options.weights_in_place = in_place;
  if (!is_packed) options.absent_kernels = {"packed"};
  ExpectEnginesAgree(e.Hlo(), options);
}

TEST(PackedWeightsTest, EveryIntegerFormatForOneRowAndMany) {
  Random random(1);
  for (int i = 0; i < 16; ++i) {
    Quantized q = AnyFormat(i, random);
    if (random.OneIn(3)) q.stack = random.Between(1, 3);
    ExpectLayerAgrees(q, random.Choose({1, 1, 2, 3}), "packed matvec", random);
    ExpectLayerAgrees(q, random.Between(4, 15), "gemm", random);
  }
}

TEST(PackedWeightsTest, FieldsOfWiderWords) {
  Random random(2);
  for (int i = 0; i < 12; ++i) {
    Quantized q = AnyFormat(4 * i, random);
    PackIntoWords(q, random);
    if (random.OneIn(3)) q.stack = 2;
    ExpectLayerAgrees(q, 1 + i % 2 * 6, i % 2 == 0 ? "packed matvec" : "gemm", random);
  }
}

TEST(PackedWeightsTest, WeightsThatTheProgramRoundsToHalves) {
  Random random(3);
  for (int i = 0; i < 8; ++i) {
    Quantized q = AnyFormat(5 * i + 2, random);
    q.scale_type = "f32";
    q.scales = {"1.5", "-4.25", "8.25"};
    // With more scales the halves would be hardly larger than their sources, and be folded.
    q.group_depth = 40;
    q.rounded_type = i % 2 == 0 ? "bf16" : "f16";
    ExpectLayerAgrees(q, i < 4 ? 1 : i - 2, i < 4 ? "packed matvec" : "gemm", random);
  }
}

TEST(PackedWeightsTest, LongSumsAndSeveralTasks) {
  Random random(4);
  for (const int64_t groups : {1, 2, 43}) {
    Quantized q = AnyFormat(static_cast<int>(groups) + 8, random);
    q.groups = groups;
    q.group_depth = RoundUp(1032 / groups, 8);
    q.columns = 83;
    ExpectLayerAgrees(q, groups == 2 ? 5 : 1, groups == 2 ? "gemm" : "packed matvec", random);
  }
  // The groups are themselves added in blocks.
  ExpectLayerAgrees({.groups = 515, .group_depth = 8, .columns = 16}, 1, "packed matvec", random);
}

TEST(PackedWeightsTest, OddGroupsFewColumnsAndWeightsInPlaceAreNotPacked) {
  Random random(5);
  for (int i = 0; i < 24; ++i) {
    Quantized q = AnyFormat(i % 2 == 0 ? i / 2 % 4 : i, random);
    if (i % 3 == 0) q.group_depth = random.Choose({1, 3, 12, 21});
    if (i % 3 == 1) q.columns = random.Choose({1, 3, 15});
    if (i % 6 == 5) PackIntoWords(q, random);
    // Tiny weights would be folded into constants, wherever they lie.
    if (i % 3 == 2) q.groups = 12;
    if (random.OneIn(5)) q.stack = 2;
    ExpectLayerAgrees(q, random.Choose({1, 2, 7}), "", random, false, i % 3 == 2);
  }
}

TEST(PackedWeightsTest, HalvesAndUnscaledIntegersInAnyLayout) {
  Random random(6);
  const char* const kTypes[] = {"bf16", "f16", "s8", "u8", "s4", "u4"};
  for (int i = 0; i < 24; ++i) {
    const string type = kTypes[i % 6];
    const bool has_few_rows = i / 6 % 2 == 0;
    DotSizes sizes = {{},
                      {has_few_rows ? random.Between(1, 3) : random.Between(4, 14)},
                      {8 * random.Between(1, 9)},
                      {random.Between(16, 70)}};
    if (random.OneIn(3)) sizes.batch = {2};
    const Types types = i % 6 < 2 && i >= 12 ? Types{type, type, type} : Types{"f32", type, "f32"};
    ExpectEnginesAgree(Dot(sizes, &random).Hlo(types, types.result == "f32" && random.OneIn(2)),
                       {.weights = 1,
                        .seed = random.Bits(),
                        .kernels = {has_few_rows ? "packed matvec" : "gemm"}});
  }
}

// Each result is one weight, so the widening of any finite value shows.
TEST(PackedWeightsTest, EveryKindOfHalfIsWidenedExactly) {
  for (const string type : {"bf16", "f16"}) {
    for (const int rows : {3, 8}) {
      ExpectEnginesAgree(
          Join("w = ", type, "[8,100] parameter(0)  i = s32[", rows, ",8] iota(), iota_dimension=0",
               "  j = s32[", rows, ",8] iota(), iota_dimension=1  is = compare(i, j), direction=EQ",
               "  ones = f32[", rows, ",8] convert(is)  x = opt-barrier(ones)  y = f32[", rows,
               ",100] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}"),
          {.weights = 1,
           .values = Values::kAwkward,
           .kernels = {rows == 3 ? "packed matvec" : "gemm"}});
    }
  }
}

TEST(PackedWeightsTest, ScalingOutOfTurnNeitherOverflowsNorHidesWhatIsNotFinite) {
  struct Case {
    std::vector<string> x;
    std::vector<string> scales;
  };
  const Case kCases[] = {{{"1e37", "-3e37", "3e38"}, {"1e-6", "-3e-7", "0"}},
                         {{"1e-40", "-3e-41"}, {"1e30", "-3e29"}},
                         {{"1", "0", "-2"}, {"1", "2", "-1", "1", "3", "inf", "nan"}},
                         {{"1", "2", "3", "4", "5", "6", "7", "8", "9", "inf"}, {"1", "0", "2"}}};
  Random random(7);
  for (int i = 0; i < 12; ++i) {
    Quantized q = AnyFormat(i / 4 * 5, random);
    q.scale_type = "f32";
    q.scales = kCases[i % 4].scales;
    q.groups = 3;
    Entry e(random);
    const string w = q.Write(e);
    EngineOptions options = Reaching("packed matvec", e.inputs(), random);
    options.tolerance = {.of_largest = 1e-5};
    const string x = e.Constant("f32", {2, q.depth()}, kCases[i % 4].x);
    e.Dot(e.Op("opt-barrier(" + x + ")"), w, {2, q.columns});
    ExpectEnginesAgree(e.Hlo(), options);
  }
}

TEST(PackedWeightsTest, DynamicRows) {
  Random random(8);
  for (const int64_t bound : {3, 13}) {
    for (const int64_t size : {int64_t{0}, int64_t{2}, bound}) {
      const Quantized q = AnyFormat(static_cast<int>(bound + size), random);
      Entry e(random);
      const string w = q.Write(e);
      EngineOptions options = Reaching(bound == 3 ? "packed matvec" : "gemm", e.inputs(), random);
      options.sizes = {size};
      e.Dot(e.Activations({-bound, q.depth()}), w, {-bound, q.columns});
      ExpectEnginesAgree(e.Hlo(), options);
    }
  }
}

TEST(PackedWeightsTest, TheOpAloneGivesTheWeights) {
  Random random(9);
  for (int i = 0; i < 12; ++i) {
    Quantized q = AnyFormat(5 * i, random);
    q.group_depth = random.Between(1, 5);
    q.columns = random.Between(1, 19);
    q.stack = i % 3;
    if (i % 2 == 0) PackIntoWords(q, random);
    Entry e(random);
    q.Write(e);
    ExpectEnginesAgree(e.Hlo(), {.values = Values::kAnyBits, .seed = random.Bits()});
  }
}

TEST(PackedWeightsTest, ScalesMayComeFromARunOfSmallArrays) {
  ExpectEnginesAgree(R"(ENTRY main {
    values = s8[6,4] parameter(0)  given = s32[2,4] parameter(1)
    scales = f32[2,4] convert(given)  wide = f64[2,4] convert(given)
    turned = reverse(wide), dimensions={1}  zero_points = f32[2,4] convert(turned)
    ROOT w = f32[6,4] dequantize(values, scales, zero_points) })",
                     {.kernels = {"small arrays"}});
}

// With no spatial dimensions the filters are a matrix, whose scales run across the groups.
TEST(PackedWeightsTest, AConvolutionMayReadTheOp) {
  Random random(10);
  for (const int64_t groups : {1, 2, 18}) {
    const Quantized q = {.type = "s8", .group_depth = 4, .columns = 18};
    Entry e(random);
    const string w = q.Write(e);
    e.Op("f32", {9, 18},
         Join("convolution(", e.Activations({9, 8 * groups}), ", ", w,
              "), dim_labels=bf_io->bf, feature_group_count=", groups));
    ExpectEnginesAgree(e.Hlo(), Reaching("", 1, random));
  }
}

TEST(PackedWeightsTest, HalfFiltersAndCastWeightsAreWidenedWhileCompiling) {
  Random random(11);
  const WindowDim window = {.size = 3, .pad_low = 1, .pad_high = 1};
  for (const string type : {"bf16", "f16"}) {
    for (const Types& types : {Types{"f32", type, "f32"}, Types{type, type, type}}) {
      ExpectEnginesAgree(Convolution({1, 16, 16, 1, 1, {8, 8}, {window, window}}).Hlo(types),
                         {.weights = 1, .tolerance = {.of_largest = 1e-5}});
    }
    for (const int64_t rows : {1, 5}) {
      Entry e(random);
      const string w = e.Op(type, {70, 21}, "convert(" + e.Input("f32", {70, 21}) + ")");
      e.Dot(e.Activations({rows, 70}, type), w, {rows, 21});
      ExpectEnginesAgree(
          e.Hlo(), {.weights = 1, .values = Values::kModerate, .tolerance = {.of_largest = 1e-6}});
    }
  }
}

TEST(PackedWeightsTest, SurvivesAllocationFailures) {
  Random random(12);
  Entry e(random);
  const Quantized q = {.zero_points = ZeroPoints::kIntegers, .stack = 2, .group_depth = 8};
  const string w = q.Write(e);
  const string x = e.Input("f32", {5, 16});
  e.RaggedDot(x, w, e.Input("s32", {2}), {5, 17});
  ExpectSurvivesAllocationFailures(e.Hlo(), {.weights = 2});
}

// The output layer multiplies by the transpose of the table that the tokens are looked up in.
string TiedModel(const string& type, bool has_tokens_first, int64_t tokens, int64_t vocabulary,
                 int64_t width, Random& random) {
  Entry e(random);
  const Sizes dims = has_tokens_first ? Sizes{vocabulary, width} : Sizes{width, vocabulary};
  const int token_dim = has_tokens_first ? 0 : 1;
  const string table = e.Input(type, dims);
  const string ids = e.Input("s32", {tokens, 1});
  const string rows =
      e.Op(type, {tokens, width},
           Join("gather(", table, ", ", ids, "), offset_dims={1}, collapsed_slice_dims={",
                token_dim, "}, start_index_map={", token_dim, "}, index_vector_dim=1, slice_sizes=",
                Braced(has_tokens_first ? Sizes{1, width} : Sizes{width, 1})));
  const string x = e.Op("f32", {tokens, width}, "convert(" + rows + ")");
  const string w = e.Op("f32", dims, "convert(" + table + ")");
  const string y = e.Op("f32", {tokens, vocabulary},
                        Join("dot(", x, ", ", w, "), lhs_contracting_dims={1}, ",
                             "rhs_contracting_dims={", 1 - token_dim, "}"));
  e.Op("tuple(" + rows + ", " + y + ")");
  return e.Hlo();
}

TEST(TiedEmbeddingTest, RowsComeFromThePackedWeightsOfEveryFormat) {
  Random random(1);
  for (const string type : {"bf16", "f16", "s8", "u8", "s4", "u4"}) {
    for (const int64_t tokens : {1, 9}) {
      const string hlo = TiedModel(type, random.OneIn(2), tokens, random.Choose({16, 35}),
                                   8 * random.Between(3, 5), random);
      // Many of these tokens are out of range. Sums of awkward bf16 would overflow.
      ExpectEnginesAgree(hlo, {.weights = 1,
                               .values = type == "bf16" ? Values::kSmallIntegers : Values::kAwkward,
                               .seed = random.Bits(),
                               .result_tolerances = {{.signed_zeros = true}, {.of_largest = 1e-5}},
                               .kernels = {"take packed columns"}});
    }
  }
}

TEST(TiedEmbeddingTest, ThePromptAndTheDecodeStepShareOneCopy) {
  constexpr size_t kWeights = size_t{512} * 128;
  Random random(2);
  for (const string type : {"bf16", "s8", "s4"}) {
    const std::vector<uint8_t> table(kWeights * (type == "bf16" ? 2 : 1), 3);
    const InputArray bound[] = {{table.data(), table.size()}};
    const size_t packed_bytes = type == "s4" ? kWeights / 2 : table.size();
    HeapArena arena;
    WeightStore store(arena);
    for (const int64_t tokens : {1, 20}) {
      const Compiled program(TiedModel(type, true, tokens, 512, 128, random),
                             {.weights = bound, .lower = {.weight_store = &store}});
      EXPECT_LT(program.program_bytes(), kWeights / 4) << type;
      EXPECT_GE(arena.used_bytes(), packed_bytes) << type;
      EXPECT_LT(arena.used_bytes(), packed_bytes + kWeights / 8) << type;
    }
  }
}

// The sizes may be negative, leave rows over, go past the last row, or wrap.
string GroupSizes(Entry& e, int64_t experts, int64_t rows) {
  const string type = e.random().Choose({"s32", "s32", "s64", "s8"});
  std::vector<string> choices = {"0", "1", "2", Join(rows / 2), Join(rows / 3 + 1)};
  if (e.random().OneIn(2)) choices.insert(choices.end(), {"-1", "-3", "127", "-128"});
  if (type == "s64") choices.emplace_back("9223372036854775807");
  return e.Op("opt-barrier(" + e.Constant(type, {experts}, choices) + ")");
}

TEST(ExpertsTest, RaggedDotsOfFloats) {
  Random random(1);
  for (int i = 0; i < 30; ++i) {
    const string type = random.Choose({"f32", "f32", "bf16", "f16"});
    const int64_t rows = random.Between(1, 27);
    const Quantized q = {.stack = random.Between(1, 5),
                         .groups = 1,
                         .group_depth = i == 0 ? 530 : random.Choose({1, 7, 8, 24, 33}),
                         .columns = i == 0 ? 70 : random.Choose({1, 5, 16, 17, 50})};
    Entry e(random);
    const string w = q.Stored(e, type, q.depth(), q.columns);
    const string x = e.Input(type, {rows, q.depth()});
    const string y = e.RaggedDot(x, w, GroupSizes(e, q.stack, rows), {rows, q.columns},
                                 random.OneIn(2) ? type : "f32");
    if (random.OneIn(4)) e.Op("transpose(" + y + "), dimensions={1,0}");
    const bool is_packed = i % 3 == 0 && type != "f32" && q.depth() % 8 == 0 && q.columns >= 16;
    const bool has_few_rows = rows <= std::max<int64_t>(q.stack, 3);
    ExpectEnginesAgree(e.Hlo(),
                       {.weights = i % 3 == 1 ? 0 : 1,
                        .weights_in_place = i % 3 == 2,
                        .seed = random.Bits(),
                        .kernels = {is_packed && has_few_rows ? "packed matvec" : "ragged gemm"}});
  }
}

TEST(ExpertsTest, RaggedDotsOfQuantizedWeights) {
  Random random(2);
  for (int i = 0; i < 16; ++i) {
    Quantized q = AnyFormat(i, random);
    q.stack = random.Between(2, 5);
    if (i % 5 == 0) q.rounded_type = "bf16";
    if (i < 2) q.group_depth = 264, q.columns = 70;
    const bool has_few_rows = (i + i / 4) % 2 == 0;
    const int64_t rows = has_few_rows ? random.Between(2, q.stack) : random.Between(6, 20);
    Entry e(random);
    const string w = q.Write(e);
    const EngineOptions options =
        Reaching(has_few_rows ? "packed matvec" : "ragged gemm", e.inputs(), random);
    const string x = e.Activations({rows, q.depth()}, q.rounded_type);
    e.RaggedDot(x, w, GroupSizes(e, q.stack, rows), {rows, q.columns});
    ExpectEnginesAgree(e.Hlo(), options);
  }
}

TEST(ExpertsTest, AnInfiniteExpertReachesOnlyItsOwnRows) {
  Random random(3);
  for (const string type : {"f32", "bf16"}) {
    for (const int64_t rows : {3, 11}) {
      Entry e(random);
      const string w = e.Constant(type, {3, 8, 17}, {"1", "2", "-1", "3", "0", "-2", "4", "inf"});
      const string sizes = e.Op("opt-barrier(" + e.Op("s32", {3}, "constant({1, 0, 1})") + ")");
      e.RaggedDot(e.Activations({rows, 8}), w, sizes, {rows, 17});
      ExpectEnginesAgree(
          e.Hlo(),
          Reaching(type == "bf16" && rows == 3 ? "packed matvec" : "ragged gemm", 0, random));
    }
  }
}

// The groups cut all the rows, though a run needs only the first tokens of each sequence.
TEST(ExpertsTest, OnlySomeRowsOrColumnsAreNeeded) {
  Random random(4);
  for (const string type : {"f32", "bf16"}) {
    for (int dim = 0; dim < 3; ++dim) {
      Entry e(random);
      const string w = e.Input(type, {3, 8, 40});
      const string x = e.Input("f32", {24, 8});
      const string sizes = e.Op("opt-barrier(" + e.Op("s32", {3}, "constant({7, 9, 8})") + ")");
      const Sizes dims = {4, 6, 40};
      const string y = e.Op("f32", dims, "reshape(" + e.RaggedDot(x, w, sizes, {24, 40}) + ")");
      const string size = e.Op("opt-barrier(" + e.Constant("s32", {}, {"2"}) + ")");
      const string limit = e.Op("s32", dims, "broadcast(" + size + "), dimensions={}");
      const string index = e.Op("s32", dims, Join("iota(), iota_dimension=", dim));
      const string mask = e.Op("compare(" + index + ", " + limit + "), direction=LT");
      const string zeros =
          e.Op("f32", dims, "broadcast(" + e.Constant("f32", {}, {"0"}) + "), dimensions={}");
      e.Op(Join("select(", mask, ", ", y, ", ", zeros, ")"));
      ExpectEnginesAgree(e.Hlo(), {.weights = 1, .kernels = {"ragged gemm"}});
    }
  }
}

TEST(ExpertsTest, DynamicAndEmptyDimensions) {
  Random random(5);
  for (const Sizes& sizes : {Sizes{3, -9, 8, 17}, Sizes{0, 9, 8, 17}, Sizes{3, 0, 8, 17},
                             Sizes{3, 9, 0, 17}, Sizes{3, 9, 8, 0}}) {
    Entry e(random);
    const string w = e.Input("bf16", {sizes[0], sizes[2], sizes[3]});
    const string x = e.Input("f32", {sizes[1], sizes[2]});
    e.RaggedDot(x, w, e.Input("s32", {sizes[0]}), {sizes[1], sizes[3]});
    ExpectEnginesAgree(e.Hlo(), {.weights = 1, .sizes = {5}});
  }
}

// Each token has two experts, whose numbers may be out of range. An integer expert has a scale for
// each column.
string GatheredExperts(const string& type, int64_t tokens, int64_t columns, Random& random) {
  Entry e(random);
  const string stack = e.Input(type, {3, 64, columns});
  const bool is_scaled = type[1] == '4' || type[1] == '8';
  const string scales = e.Input("f32", {3, columns});
  const string ids = e.Input("s32", {tokens, 2, 1});
  const auto gather = [&](const string& table, const string& its_type, const Sizes& slice) {
    Sizes dims = {tokens, 2};
    dims.insert(dims.end(), slice.begin() + 1, slice.end());
    return e.Op(its_type, dims,
                Join("gather(", table, ", ", ids, "), collapsed_slice_dims={0}, ",
                     "start_index_map={0}, index_vector_dim=2, slice_sizes=", Braced(slice),
                     ", offset_dims=", slice.size() == 3 ? "{2,3}" : "{2}"));
  };
  const Sizes dims = {tokens, 2, 64, columns};
  string w = e.Op("f32", dims, "convert(" + gather(stack, type, {1, 64, columns}) + ")");
  if (is_scaled) {
    const string factors = e.Op(
        "f32", dims, "broadcast(" + gather(scales, "f32", {1, columns}) + "), dimensions={0,1,3}");
    w = e.Op("multiply(" + w + ", " + factors + ")");
  }
  e.Op("f32", {tokens, 2, columns},
       "dot(" + e.Input("f32", {tokens, 64}) + ", " + w +
           "), lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={1}, "
           "rhs_contracting_dims={2}");
  return e.Hlo();
}

TEST(ExpertsTest, GatheredExpertsAreReadWhereTheyAreStored) {
  Random random(6);
  for (const string type : {"f32", "bf16", "s8", "u4"}) {
    for (const int64_t tokens : {1, 4}) {
      const bool is_matvec = type != "f32" && tokens == 1;
      ExpectEnginesAgree(GatheredExperts(type, tokens, 67, random),
                         {.weights = 2,
                          .seed = random.Bits(),
                          .kernels = {is_matvec ? "packed matvec" : "ragged gemm"}});
    }
  }
  const std::vector<uint8_t> zeros(size_t{3} * 64 * 512);
  const InputArray bound[] = {{zeros.data(), zeros.size()},
                              {zeros.data(), 3 * 512 * sizeof(float)}};
  EXPECT_LT(Compiled(GatheredExperts("s8", 1, 512, random), {.weights = bound})->workspace_bytes(),
            zeros.size() / 3);
}

// Each of three layers has its own weights, and writes its result to a row of its own cache.
string ScanOverLayers(const string& type, int64_t positions) {
  const string stack = type + "[3,64,64]";
  const string caches = Join("f32[3,", positions, ",64]");
  const string state = Join("(s32[], f32[1,64], ", stack, ", ", caches, ", ", caches, ", s32[])");
  return Join("HloModule scan, input_output_alias={ {1}: (2, {}, may-alias) }\n",
              "goes_on { s = ", state,
              R"( parameter(0)
        i = get-tuple-element(s), index=0  three = s32[] constant(3)
        ROOT less = compare(i, three), direction=LT }
      layer { s = )",
              state, R"( parameter(0)
        i = get-tuple-element(s), index=0  x = get-tuple-element(s), index=1
        ws = get-tuple-element(s), index=2  old = get-tuple-element(s), index=3
        new = get-tuple-element(s), index=4  at = get-tuple-element(s), index=5
        zero = s32[] constant(0)  one = s32[] constant(1)
        slice = dynamic-slice(ws, i, zero, zero), dynamic_slice_sizes={1,64,64}
        stored = )",
              type, R"([64,64] reshape(slice)  w = f32[64,64] convert(stored)
        y = f32[1,64] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
        mine = dynamic-slice(old, i, zero, zero), dynamic_slice_sizes={1,)",
              positions, ",64}  cache = f32[", positions, R"(,64] reshape(mine)
        filled = dynamic-update-slice(cache, y, at, zero)
        stacked = f32[1,)",
              positions, R"(,64] reshape(filled)
        updated = dynamic-update-slice(new, stacked, i, zero, zero)
        first = slice(filled), slice={[0:1], [0:64]}
        z = add(y, first)  next = add(i, one)
        ROOT t = tuple(next, z, ws, old, updated, at) }
      ENTRY main { ws = )",
              stack, " parameter(0)  x = f32[1,64] parameter(1)  old = ", caches, R"( parameter(2)
        at = s32[] parameter(3)  zero = s32[] constant(0)  none = f32[] constant(0)
        new = )",
              caches, R"( broadcast(none), dimensions={}
        start = tuple(zero, x, ws, old, new, at)
        end = while(start), condition=goes_on, body=layer
        y = get-tuple-element(end), index=1  caches = get-tuple-element(end), index=4
        ROOT t = tuple(y, caches) })");
}

TEST(ScanOverLayersTest, CopiesNoWeightsAndNoCaches) {
  for (const string type : {"f32", "bf16", "s8"}) {
    const string kernel = type == "f32" ? "matvec" : "packed matvec";
    for (const uint64_t seed : {1, 2}) {
      ExpectEnginesAgree(ScanOverLayers(type, 5),
                         {.weights = 1, .seed = seed, .kernels = {kernel}});
    }
    const size_t width = type == "f32" ? 4 : (type == "s8" ? 1 : 2);
    const std::vector<uint8_t> stack(width * 3 * 64 * 64);
    const InputArray bound[] = {{stack.data(), stack.size()}};
    const Compiled program(ScanOverLayers(type, 100), {.weights = bound});
    EXPECT_EQ(program.CountSteps(kernel), 3) << type;
    EXPECT_LT(program->workspace_bytes(), 64U * 64) << type;
    EXPECT_LT(program.program_bytes(), stack.size() + 10000) << type;
  }
}

// Two layers of halves, with an activation between them.
string HalfLayers(const string& type, int64_t rows, bool has_barrier, Random& random) {
  Entry e(random);
  const string up = e.Input(type, {128, 136});
  const string down = e.Input(type, {136, 128});
  string y = e.Dot(e.Input(type, {rows, 128}), up, {rows, 136}, type);
  if (has_barrier) y = e.Op("opt-barrier(" + y + ")");
  e.Dot(e.Op("abs(" + y + ")"), down, {rows, 128}, type);
  return e.Hlo();
}

TEST(HalfLayersTest, SumsStayInF32BetweenLayersUnlessABarrierKeepsTheirRounding) {
  Random random(1);
  for (const string type : {"bf16", "f16"}) {
    const std::vector<uint16_t> zeros(size_t{128} * 136);
    const InputArray bound[] = {{zeros.data(), 2 * zeros.size()}, {zeros.data(), 2 * zeros.size()}};
    for (const int64_t rows : {1, 5}) {
      const string kernel = rows == 1 ? "packed matvec" : "gemm";
      const string plain = HalfLayers(type, rows, false, random);
      ExpectEnginesAgree(plain, {.weights = 2,
                                 .values = Values::kModerate,
                                 .tolerance = {.of_largest = type == "f16" ? 0x1p-9 : 0x1p-6},
                                 .kernels = {kernel}});
      EXPECT_LE(Compiled(plain, {.weights = bound}).CountSteps("round sums"), 1);
      ExpectEnginesAgree(HalfLayers(type, rows, true, random), {.weights = 2, .kernels = {kernel}});
    }
  }
}

}  // namespace
}  // namespace picohlo::test
