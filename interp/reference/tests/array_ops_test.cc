// The answers here are worked out from the ops' definitions, not by either engine.
#include "interp/reference/tests/fixture.h"

namespace picohlo {
namespace {

class ArrayOps : public EvaluatorTest {
 protected:
  ArrayOps() {
    // `digits` shows the order of a fold: 10 * a + b.
    callees = R"(
      digits {
        a = s32[] parameter(0)
        b = s32[] parameter(1)
        ten = s32[] constant(10)
        shifted = s32[] multiply(a, ten)
        ROOT r = s32[] add(shifted, b)
      }
      at_least {
        a = s32[] parameter(0)
        b = s32[] parameter(1)
        ROOT r = pred[] compare(a, b), direction=GE
      }
      by_key {
        a = s32[] parameter(0)
        b = s32[] parameter(1)
        c = u8[] parameter(2)
        d = u8[] parameter(3)
        ROOT r = pred[] compare(a, b), direction=LT
      })";
  }
};

constexpr char kMatrix[] = "s32[2,3] {{1, 2, 3}, {4, 5, 6}}";

TEST_F(ArrayOps, Views) {
  ExpectOp("transpose($), dimensions={1,2,0}", {"s8[2,1,2] {{{1, 2}}, {{3, 4}}}"},
           {"s8[1,2,2] {{{1, 3}, {2, 4}}}"});
  ExpectOp("broadcast($), dimensions={0}", {"s8[2] {1, 2}"}, {"s8[2,2] {{1, 1}, {2, 2}}"});
  ExpectOp("reverse($), dimensions={1}", {kMatrix}, {"s32[2,3] {{3, 2, 1}, {6, 5, 4}}"});
  ExpectOp("slice($), slice={[1:2], [0:3:2]}", {kMatrix}, {"s32[1,2] {{4, 6}}"});
  ExpectOp("concatenate($), dimensions={1}", {"s32[2,1] {{7}, {8}}", kMatrix},
           {"s32[2,4] {{7, 1, 2, 3}, {8, 4, 5, 6}}"});
  ExpectOp("iota($), iota_dimension=0", {}, {"f16[2,2] {{0, 0}, {1, 1}}"});
}

TEST_F(ArrayOps, NegativePaddingCropsAfterTheInteriorIsPadded) {
  ExpectOp("pad($), padding=-1_2_1", {"s8[3] {1, 2, 3}", "s8[] 9"}, {"s8[6] {9, 2, 9, 3, 9, 9}"});
  ExpectOp("pad($), padding=3_-4", {"s8[2] {1, 2}", "s8[] 9"}, {"s8[1] {9}"});
}

TEST_F(ArrayOps, StartsAreClamped) {
  ExpectOp("dynamic-slice($), dynamic_slice_sizes={1,2}", {kMatrix, "s8[] -5", "s8[] 2"},
           {"s32[1,2] {{2, 3}}"});
  ExpectOp("dynamic-update-slice($)",
           {"s8[3] {1, 2, 3}", "s8[1] {9}", "u64[] 18446744073709551615"}, {"s8[3] {1, 2, 9}"});
  ExpectOp(
      "gather($), offset_dims={1}, collapsed_slice_dims={}, start_index_map={1}, "
      "operand_batching_dims={0}, start_indices_batching_dims={0}, index_vector_dim=1, "
      "slice_sizes={1,2}",
      {kMatrix, "s32[2] {7, -1}"}, {"s32[2,2] {{2, 3}, {4, 5}}"});
}

TEST_F(ArrayOps, ScatterGoesWindowByWindowAndSkipsThoseThatDoNotFit) {
  ExpectOp(
      "scatter($), update_window_dims={0}, inserted_window_dims={}, "
      "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=digits",
      {"s32[3] {0, 0, 0}", "s32[4] {0, 1, 2, -1}", "s32[2,4] {{1, 3, 5, 7}, {2, 4, 6, 8}}"},
      {"s32[3] {1, 23, 4}"});
}

TEST_F(ArrayOps, ReductionsFoldInRowMajorOrderFromTheInitValue) {
  ExpectOp("reduce($), dimensions={1,0}, to_apply=digits", {kMatrix, "s32[] 9"}, {"s32[] 9123456"});
  ExpectOp("reduce($), dimensions={0}, to_apply=digits", {"s32[0] {}", "s32[] 9"}, {"s32[] 9"});
  ExpectOp("reduce-window($), window={size=2 pad=1_0 lhs_dilate=2}, to_apply=digits",
           {"s32[2] {1, 2}", "s32[] 9"}, {"s32[3] {991, 919, 992}"});
  ExpectOp("map($), dimensions={0}, to_apply=digits", {"s32[2] {1, 2}", "s32[2] {3, 4}"},
           {"s32[2] {13, 24}"});
}

TEST_F(ArrayOps, SelectAndScatterNeverSelectsPadding) {
  ExpectOp("select-and-scatter($), window={size=2 pad=2_0}, select=at_least, scatter=digits",
           {"s32[3] {-5, -5, -1}", "s32[4] {1, 2, 3, 4}", "s32[] 0"}, {"s32[3] {23, 0, 4}"});
}

TEST_F(ArrayOps, SortAndTopKAreStable) {
  ExpectOp("sort($), dimensions={0}, to_apply=by_key",
           {"s32[5] {2, 1, 2, 1, 0}", "u8[5] {0, 1, 2, 3, 4}"},
           {"s32[5] {0, 1, 1, 2, 2}", "u8[5] {4, 1, 3, 0, 2}"});
  ExpectOp("topk($), k=5, largest=true", {"f32[6] {-0, 3, -nan, 0, 3, nan}"},
           {"f32[5] {nan, 3, 3, 0, -0}", "s32[5] {5, 1, 4, 3, 0}"});
}

TEST_F(ArrayOps, Dot) {
  const char* dot = "dot($), lhs_contracting_dims={0}, rhs_contracting_dims={0}";
  ExpectOp(dot, {"bf16[3] {256, 1, 1}", "bf16[3] {1, 1, 1}"}, {"bf16[] 258"});
  ExpectOp(dot, {"s8[2] {-128, 127}", "u8[2] {255, 1}"}, {"s32[] -32513"});
  ExpectOp(
      "dot($), lhs_batch_dims={1}, rhs_batch_dims={0}, lhs_contracting_dims={0}, "
      "rhs_contracting_dims={1}",
      {kMatrix, "s32[3,2] {{1, 10}, {1, 100}, {0, 1}}"}, {"s32[3] {41, 502, 6}"});
}

TEST_F(ArrayOps, Convolution) {
  ExpectOp(
      "convolution($), dim_labels=bf0_oi0->bf0, window={size=2 pad=1_-1 lhs_dilate=2 "
      "rhs_reversal=1}",
      {"s32[1,1,3] {{{1, 2, 3}}}", "s32[1,1,2] {{{1, 10}}}"}, {"s32[1,1,4] {{{1, 10, 2, 20}}}"});
  ExpectOp("convolution($), dim_labels=bf_io->bf, feature_group_count=2",
           {"s32[1,2] {{1, 2}}", "s32[1,4] {{1, 3, 5, 7}}"}, {"s32[1,4] {{1, 3, 10, 14}}"});
  ExpectOp("convolution($), dim_labels=bf_io->bf, batch_group_count=2",
           {"s32[4,1] {{1}, {2}, {3}, {4}}", "s32[1,2] {{1, 10}}"},
           {"s32[2,2] {{1, 30}, {2, 40}}"});
}

TEST_F(ArrayOps, BatchNorm) {
  const char* x = "f32[2,1] {{1}, {5}}";
  ExpectOp("batch-norm-training($), epsilon=12, feature_index=1", {x, "f32[1] {6}", "f32[1] {1}"},
           {"f32[2,1] {{-2}, {4}}", "f32[1] {3}", "f32[1] {4}"});
  ExpectOp("batch-norm-grad($), epsilon=12, feature_index=1",
           {x, "f32[1] {8}", "f32[1] {3}", "f32[1] {4}", "f32[2,1] {{0}, {4}}"},
           {"f32[2,1] {{-3}, {3}}", "f32[1] {2}", "f32[1] {4}"});
}

TEST_F(ArrayOps, DequantizeGivesEachGroupItsScaleAndZeroPoint) {
  ExpectOp("dequantize($)",
           {"s8[4,2] {{-128, 127}, {1, 2}, {3, 4}, {5, 6}}", "f32[2,2] {{2, 0.5}, {-1, inf}}",
            "f32[2,2] {{1, -1}, {3, 4}}"},
           {"f32[4,2] {{-258, 64}, {0, 1.5}, {-0, nan}, {-2, inf}}"});
  ExpectOp(
      "dequantize($)",
      {"u4[2,1,1] {{{15}}, {{1}}}", "f32[2,1,1] {{{2}}, {{3}}}", "f32[2,1,1] {{{8}}, {{0.5}}}"},
      {"f32[2,1,1] {{{14}}, {{1.5}}}"});
  // The difference is rounded to 2^24 before it is scaled.
  ExpectOp("dequantize($)", {"u8[1,1] {{1}}", "f32[1,1] {{3}}", "f32[1,1] {{-16777216}}"},
           {"f32[1,1] {{50331648}}"});
}

TEST_F(ArrayOps, DequantizeUnpacksNibbles) {
  // These are 0x21 and 0xf8.
  const char* bytes = "u8[2,1] {{33}, {248}}";
  const char* one = "f32[1,1] {{1}}";
  const char* zero = "f32[1,1] {{0}}";
  ExpectOp("dequantize($), dimensions={0}, nibbles={0,1}", {bytes, one, zero},
           {"f32[4,1] {{1}, {2}, {8}, {15}}"});
  ExpectOp("dequantize($), dimensions={0}, nibbles={1,0}, nibble_run=2, signed=true",
           {bytes, one, zero}, {"f32[4,1] {{2}, {-1}, {1}, {-8}}"});
  // This is 0x90000a03.
  ExpectOp("dequantize($), dimensions={1}, nibbles={7,0,2}",
           {"s32[1,1] {{-1879045629}}", "f32[1,3] {{1, 2, 4}}", "f32[1,3] {{0, 0, 1}}"},
           {"f32[1,3] {{9, 6, 36}}"});
}

TEST_F(ArrayOps, AttentionScalesANarrowCacheAndSkipsWhatIsMasked) {
  const char* query = "f32[1,1] {{1}}";
  // The scales make the two scores equal.
  ExpectOp(R"(attention($), steps="scale-keys scale-values")",
           {query, "s8[2,1] {{1}, {-4}}", "f16[2,1] {{3}, {5}}", "f32[2,1] {{2}, {-0.5}}",
            "f32[2,1] {{2}, {4}}"},
           {"f32[1,1] {{13}}"});
  const char* keys = "f32[2,1] {{0}, {0}}";
  const char* values = "f32[2,1] {{3}, {inf}}";
  const char* mask = "pred[1,2] {{true, false}}";
  ExpectOp(R"(attention($), steps="keep-if")", {query, keys, values, mask, "f32[] -inf"},
           {"f32[1,1] {{nan}}"});
  const char* skipping = R"(attention($), steps="keep-if skip-masked")";
  ExpectOp(skipping, {query, keys, values, mask, "f32[] -inf"}, {"f32[1,1] {{3}}"});
  // A masked key that has some weight counts, and so does a kept one that has none.
  ExpectOp(skipping, {query, keys, values, mask, "f32[] -1"}, {"f32[1,1] {{inf}}"});
  ExpectOp(skipping,
           {query, "f32[2,1] {{0}, {-1000}}", values, "pred[1,2] {{true, true}}", "f32[] -inf"},
           {"f32[1,1] {{nan}}"});
}

TEST_F(ArrayOps, TriangularOpsReadOneTriangle) {
  ExpectOp("cholesky($), lower=true", {"f32[2,2] {{4, nan}, {2, 10}}"},
           {"f32[2,2] {{2, 0}, {1, 3}}"});
  ExpectOp("cholesky($)", {"f32[2,2] {{1, 2}, {2, 1}}"}, {"f32[2,2] {{nan, nan}, {nan, nan}}"});
  const char* a = "f32[2,2] {{2, nan}, {1, 4}}";
  ExpectOp("triangular-solve($), left_side=true, lower=true", {a, "f32[2,1] {{2}, {9}}"},
           {"f32[2,1] {{1}, {2}}"});
  ExpectOp("triangular-solve($), lower=true", {a, "f32[1,2] {{4, 8}}"}, {"f32[1,2] {{1, 2}}"});
}

TEST_F(ArrayOps, Fft) {
  tolerance = {.absolute = 1e-14};  // Of the roots of unity.
  const char* signal = "f64[4] {1, 2, 3, 4}";
  const char* spectrum = "c128[3] {(10, 0), (-2, 2), (-2, 0)}";
  ExpectOp("fft($), fft_type=RFFT, fft_length={4}", {signal}, {spectrum});
  ExpectOp("fft($), fft_type=IRFFT, fft_length={4}", {spectrum}, {signal});
}

}  // namespace
}  // namespace picohlo
